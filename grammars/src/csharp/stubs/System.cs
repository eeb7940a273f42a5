// The basic types of .NET. A type lists as its bases all types of the stubs that it converts to
// implicitly, but only the members whose results matter.

class Object { bool Equals(object other); int GetHashCode(); string ToString(); Type GetType(); }
class Enum { bool HasFlag(Enum flag); string ToString(string format); static T Parse<T>(params object[] text); static bool TryParse<T>(string text, out T value); static bool TryParse<T>(string text, bool ignoresCase, out T value); static T[] GetValues<T>(); }
class Delegate { object Target; }
class MemberInfo { string Name; Type DeclaringType; bool IsDefined(Type attribute, bool inherits); object[] GetCustomAttributes(bool inherits); object[] GetCustomAttributes(Type attribute, bool inherits); }
class MethodInfo : MemberInfo { Type ReturnType; object Invoke(object target, object args); }
class FieldInfo : MemberInfo { Type FieldType; object GetValue(object target); void SetValue(object target, object value); }
class PropertyInfo : MemberInfo {
    Type PropertyType; object GetValue(object target, object index = null); void SetValue(object target, object value, object index = null);
    MethodInfo GetGetMethod(bool isHidden = false); MethodInfo GetSetMethod(bool isHidden = false);
}
enum BindingFlags { Default, DeclaredOnly, FlattenHierarchy, IgnoreCase, Instance, NonPublic, Public, Static }
class Type : MemberInfo {
    string FullName; Type BaseType; Type GetElementType(); Type[] GetGenericArguments(); Type[] GetInterfaces();
    Type MakeGenericType(params Type[] args); Type GetGenericTypeDefinition();
    bool IsAssignableFrom(Type other); bool IsAssignableTo(Type other); bool IsSubclassOf(Type other); bool IsInstanceOfType(object value);
    PropertyInfo[] GetProperties(BindingFlags which = default); PropertyInfo GetProperty(string name, params object[] which);
    MethodInfo[] GetMethods(BindingFlags which = default); MethodInfo GetMethod(string name, params object[] which);
    FieldInfo[] GetFields(BindingFlags which = default); FieldInfo GetField(string name, BindingFlags which = default);
}
enum StringComparison { CurrentCulture, CurrentCultureIgnoreCase, InvariantCulture, InvariantCultureIgnoreCase, Ordinal, OrdinalIgnoreCase }
class StringComparer : IEqualityComparer<string> { static StringComparer Ordinal, OrdinalIgnoreCase, InvariantCulture, InvariantCultureIgnoreCase; }
class Random { static Random Shared; int Next(params int[] range); double NextDouble(); void Shuffle<T>(Span<T> items); }
class Process : IDisposable { bool WaitForExit(params object[] time); Task WaitForExitAsync(CancellationToken token = default); void Kill(bool withChildren = false); }
class Exception { string Message; Exception InnerException; }
interface IDisposable { void Dispose(); }

// Stands for a library's type of which nothing is known. Its methods have these results in every
// library that has them.
class AnyLibrary {
    string ToString(params object[] format); int GetHashCode(); Type GetType();
    T GetRequiredService<T>(); T GetService<T>(); IEnumerable<T> GetServices<T>();
    T GetRequiredKeyedService<T>(object key); T Resolve<T>(params object[] name);
    T Get<T>(params object[] key); T GetValue<T>(params object[] key); T CreateInstance<T>(params object[] args);
    T Deserialize<T>(params object[] text); T DeserializeObject<T>(params object[] text);
    ValueTask<T> DeserializeAsync<T>(params object[] text); T ToObject<T>(params object[] options);
    Task<T> ReadFromJsonAsync<T>(params object[] options); Task<T> GetFromJsonAsync<T>(params object[] url);
    T GetCustomAttribute<T>(params object[] options); IEnumerable<T> GetCustomAttributes<T>(params object[] options);
    IEnumerable<T> OfType<T>(); IEnumerable<T> Cast<T>(); DbSet<T> Set<T>();
    T Map<T>(params object[] source); T For<T>(params object[] args); T Of<T>(); T Create<T>();
    T IsType<T>(object value); T Throws<T>(params object[] code);
    void Configure<T>(params Action<T>[] configure);
}

struct Boolean { static bool Parse(string text); static bool TryParse(string text, out bool value); }
struct Decimal { static decimal Parse(params object[] text); }
struct Double { static double Parse(params object[] text); static bool TryParse(string text, out double value); static bool TryParse(string text, object style, object culture, out double value); static bool TryParse(string text, object culture, out double value); }
struct Single : Double { static float Parse(params object[] text); }
struct Int64 : Single, Decimal { static long MaxValue, MinValue; static long Parse(params object[] text); static bool TryParse(string text, out long value); static bool TryParse(string text, object style, object culture, out long value); static bool TryParse(string text, object culture, out long value); }
struct UInt64 : Single, Decimal { }
struct IntPtr : Int64 { }
struct Int32 : IntPtr { static int MaxValue, MinValue; static int Parse(params object[] text); static bool TryParse(string text, out int value); static bool TryParse(string text, object style, object culture, out int value); static bool TryParse(string text, object culture, out int value); }
struct UInt32 : Int64, UInt64 { }
struct Int16 : Int32 { }
struct UInt16 : Int32, UInt32 { }
struct Char : UInt16 { }
struct SByte : Int16 { }
struct Byte : Int16, UInt16 { }

struct Nullable<T> { T _Target; T Value; bool HasValue; T GetValueOrDefault(params T[] other); }
struct Guid { static Guid Empty; static Guid NewGuid(); static Guid Parse(object text); static bool TryParse(object text, out Guid value); string ToString(params object[] format); }
struct TimeSpan { static TimeSpan Zero; long Ticks; double TotalSeconds, TotalMilliseconds; static TimeSpan FromSeconds(double count); static TimeSpan FromMilliseconds(double count); static TimeSpan FromMinutes(double count); static TimeSpan FromTicks(long count); }
struct DateTimeOffset { static DateTimeOffset Now, UtcNow; DateTime UtcDateTime, DateTime; }
struct DateTime : DateTimeOffset { static DateTime Now, UtcNow, MinValue, MaxValue; DateTime Date; long Ticks; int Year; DateTime ToUniversalTime(); DateTime ToLocalTime(); DateTime AddDays(double count); string ToString(params object[] format); }
struct CancellationToken { static CancellationToken None; bool IsCancellationRequested; }
class CancellationTokenSource : IDisposable { CancellationToken Token; }

struct ReadOnlySpan<T> {
    T this[int at] { get; } int Length; IEnumerator<T> GetEnumerator(); T[] ToArray();
    ReadOnlySpan<T> Slice(params int[] range); ReadOnlySpan<T> Trim(params object[] marks);
    ReadOnlySpan<T> TrimStart(params object[] marks); ReadOnlySpan<T> TrimEnd(params object[] marks);
    int IndexOf(params object[] sought); int LastIndexOf(params object[] sought);
    bool Contains(T sought); bool Contains(ReadOnlySpan<T> sought, StringComparison how);
    bool StartsWith(params object[] sought); bool EndsWith(params object[] sought);
}
struct Span<T> : ReadOnlySpan<T> { Span<T> Slice(params int[] range); }

class String : IEnumerable<char>, ReadOnlySpan<char> {
    static string Empty; static string Format(params object[] parts); static string Join(params object[] parts);
    static string Concat(params object[] parts); static bool IsNullOrEmpty(string text); static bool IsNullOrWhiteSpace(string text);
    string Substring(params int[] range); string Trim(params object[] marks); string TrimStart(params object[] marks);
    string TrimEnd(params object[] marks); string Replace(params object[] parts); string Remove(params int[] range);
    string ToLower(params object[] culture); string ToUpper(params object[] culture); string ToLowerInvariant(); string ToUpperInvariant();
    string PadLeft(params object[] width); string PadRight(params object[] width); string Normalize(params object[] form);
    string[] Split(params object[] marks); char[] ToCharArray(); ReadOnlySpan<char> AsSpan(params int[] range);
    bool Equals(params object[] other); bool Contains(params object[] sought);
}
class StringBuilder { int Length; StringBuilder Append(params object[] text); StringBuilder AppendLine(params object[] text); StringBuilder AppendFormat(params object[] text); StringBuilder Insert(params object[] text); StringBuilder Clear(); string ToString(params int[] range); }
class Path {
    static string Combine(params object[] parts); static string Join(params object[] parts); static string GetFullPath(params string[] path);
    static string GetFileName(string path); static ReadOnlySpan<char> GetFileName(ReadOnlySpan<char> path);
    static string GetExtension(string path); static ReadOnlySpan<char> GetExtension(ReadOnlySpan<char> path);
    static string GetDirectoryName(string path); static ReadOnlySpan<char> GetDirectoryName(ReadOnlySpan<char> path);
    static string GetFileNameWithoutExtension(string path); static ReadOnlySpan<char> GetFileNameWithoutExtension(ReadOnlySpan<char> path);
    static string ChangeExtension(string path, string extension);
}
class Convert { static int ToInt32(params object[] value); static long ToInt64(params object[] value); static double ToDouble(params object[] value); static bool ToBoolean(params object[] value); static string ToString(params object[] value); }
class Math {
    static int Min(int a, int b); static long Min(long a, long b); static double Min(double a, double b);
    static int Max(int a, int b); static long Max(long a, long b); static double Max(double a, double b);
}

delegate void Action();
delegate void Action<A>(A first);
delegate void Action<A, B>(A first, B second);
delegate void Action<A, B, C>(A first, B second, C third);
delegate void Action<A, B, C, D>(A first, B second, C third, D fourth);
delegate R Func<R>();
delegate R Func<A, R>(A first);
delegate R Func<A, B, R>(A first, B second);
delegate R Func<A, B, C, R>(A first, B second, C third);
delegate R Func<A, B, C, D, R>(A first, B second, C third, D fourth);
delegate bool Predicate<T>(T value);
delegate int Comparison<T>(T first, T second);
delegate void EventHandler<T>(object sender, T args);
class Expression<T> : T { T Compile(); }

class Task {
    static Task CompletedTask; Task ConfigureAwait(object captures); static Task Delay(params object[] time);
    static Task<T> FromResult<T>(T value); static Task<T> Run<T>(Func<Task<T>> work, params object[] token);
    static Task<T[]> WhenAll<T>(IEnumerable<Task<T>> tasks);
}
class Task<T> : Task { T Result; Task<T> ConfigureAwait(object captures); Task<T> WaitAsync(params object[] time); TaskAwaiter<T> GetAwaiter(); }
struct ValueTask<T> { T Result; ValueTask<T> ConfigureAwait(object captures); Task<T> AsTask(); TaskAwaiter<T> GetAwaiter(); }
struct TaskAwaiter<T> { T GetResult(); }
class TaskCompletionSource<T> { Task<T> Task; }
// What an async lambda gives.
class AsyncResult<T> : Task<T> { }

class Lazy<T> { T Value; }
class AsyncLocal<T> { T Value; }
class ThreadLocal<T> { T Value; }
class WeakReference<T> { bool TryGetTarget(out T target); }
class Tuple<A, B> { A Item1, _1; B Item2, _2; }
class Interlocked { static T Exchange<T>(ref T place, T value); static T CompareExchange<T>(ref T place, T value, T expected); }
class Volatile { static T Read<T>(ref T place); }
class Activator { static T CreateInstance<T>(); static object CreateInstance(Type type, params object[] args); }

interface IOptions<T> { T Value { get; } }
interface IOptionsSnapshot<T> : IOptions<T> { T Get(string name); }
interface IOptionsMonitor<T> { T CurrentValue { get; } T Get(string name); }
class ActionResult<T> { T Value; static implicit operator ActionResult<T>(T value); }
class Mock<T> { T Object; void Setup(Action<T> call); void Verify(Action<T> call, params object[] times); }
