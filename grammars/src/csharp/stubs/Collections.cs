// The collections. The extension methods of LINQ and Entity Framework stand as members.

interface IEnumerator { bool MoveNext(); }
interface IEnumerator<T> : IEnumerator, IDisposable { T Current { get; } }
interface IEnumerable { IEnumerable<R> OfType<R>(); IEnumerable<R> Cast<R>(); }

interface IEnumerable<T> : IEnumerable {
    IEnumerator<T> GetEnumerator();
    IEnumerable<T> Where(Func<T, bool> test); IEnumerable<T> Where(Func<T, int, bool> test);
    IEnumerable<R> Select<R>(Func<T, R> change); IEnumerable<R> Select<R>(Func<T, int, R> change);
    IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> change);
    IEnumerable<R> SelectMany<C, R>(Func<T, IEnumerable<C>> inner, Func<T, C, R> join);
    IOrderedEnumerable<T> OrderBy<K>(Func<T, K> key, object order = null);
    IOrderedEnumerable<T> OrderByDescending<K>(Func<T, K> key, object order = null); IOrderedEnumerable<T> Order();
    IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> key, IEqualityComparer<K> equality = null);
    IEnumerable<IGrouping<K, V>> GroupBy<K, V>(Func<T, K> key, Func<T, V> value);
    IEnumerable<T> Distinct(object equality = null); IEnumerable<T> DistinctBy<K>(Func<T, K> key, object equality = null);
    IEnumerable<T> Concat(IEnumerable<T> more); IEnumerable<T> Union(IEnumerable<T> more, object equality = null);
    IEnumerable<T> Except(IEnumerable<T> others, object equality = null); IEnumerable<T> Intersect(IEnumerable<T> others, object equality = null);
    IEnumerable<T> Append(T item); IEnumerable<T> Prepend(T item); IEnumerable<T> Reverse(); IEnumerable<T> AsEnumerable();
    IEnumerable<T> Take(int count); IEnumerable<T> Skip(int count); IEnumerable<T> TakeLast(int count);
    IEnumerable<T> TakeWhile(Func<T, bool> test); IEnumerable<T> SkipWhile(Func<T, bool> test);
    IEnumerable<T> DefaultIfEmpty(T other = default); IEnumerable<T[]> Chunk(int size); IQueryable<T> AsQueryable();
    IEnumerable<R> Zip<O, R>(IEnumerable<O> others, Func<T, O, R> join);
    IEnumerable<R> Join<O, K, R>(IEnumerable<O> others, Func<T, K> key, Func<O, K> otherKey, Func<T, O, R> join);
    T First(Func<T, bool> test = null); T FirstOrDefault(Func<T, bool> test = null); T ElementAt(int at); T ElementAtOrDefault(int at);
    T Last(Func<T, bool> test = null); T LastOrDefault(Func<T, bool> test = null);
    T Single(Func<T, bool> test = null); T SingleOrDefault(Func<T, bool> test = null);
    T MinBy<K>(Func<T, K> key); T MaxBy<K>(Func<T, K> key); T Min(); T Max(); T Sum();
    R Min<R>(Func<T, R> value); R Max<R>(Func<T, R> value); R Sum<R>(Func<T, R> value); double Average<R>(Func<T, R> value);
    T Aggregate(Func<T, T, T> join); A Aggregate<A>(A first, Func<A, T, A> join);
    bool Any(Func<T, bool> test = null); bool All(Func<T, bool> test); int Count(Func<T, bool> test = null);
    bool Contains(T item, IEqualityComparer<T> equality = null); bool SequenceEqual(IEnumerable<T> others, object equality = null);
    List<T> ToList(); T[] ToArray(); HashSet<T> ToHashSet(object equality = null);
    ImmutableArray<T> ToImmutableArray(); ImmutableList<T> ToImmutableList();
    Dictionary<K, T> ToDictionary<K>(Func<T, K> key, IEqualityComparer<K> equality = null);
    Dictionary<K, V> ToDictionary<K, V>(Func<T, K> key, Func<T, V> value, object equality = null);
    ILookup<K, T> ToLookup<K>(Func<T, K> key, object equality = null);
}
interface IOrderedEnumerable<T> : IEnumerable<T> {
    IOrderedEnumerable<T> ThenBy<K>(Func<T, K> key, object order = null);
    IOrderedEnumerable<T> ThenByDescending<K>(Func<T, K> key, object order = null);
}
interface IGrouping<K, T> : IEnumerable<T> { K Key { get; } }
interface ILookup<K, T> : IEnumerable<IGrouping<K, T>> { IEnumerable<T> this[K key] { get; } }
interface IEqualityComparer<T> { bool Equals(T first, T second); }
class Enumerable { static IEnumerable<T> Empty<T>(); static IEnumerable<int> Range(int first, int count); static IEnumerable<T> Repeat<T>(T item, int count); }

interface IAsyncEnumerable<T> {
    IEnumerator<T> GetEnumerator(); IAsyncEnumerable<T> WithCancellation(object token); IAsyncEnumerable<T> ConfigureAwait(bool captures);
    ValueTask<List<T>> ToListAsync(object token = null);
}
interface IQueryable<T> : IEnumerable<T> {
    IQueryable<T> Where(Func<T, bool> test); IQueryable<R> Select<R>(Func<T, R> change);
    IQueryable<R> SelectMany<R>(Func<T, IEnumerable<R>> change);
    IOrderedQueryable<T> OrderBy<K>(Func<T, K> key, object order = null); IOrderedQueryable<T> OrderByDescending<K>(Func<T, K> key, object order = null);
    IQueryable<T> Take(int count); IQueryable<T> Skip(int count); IQueryable<T> Distinct(object equality = null);
    IQueryable<T> Include<P>(Func<T, P> path); IQueryable<T> ThenInclude(object path);
    IQueryable<T> AsNoTracking(); IQueryable<T> AsSplitQuery(); IQueryable<T> AsSingleQuery(); IAsyncEnumerable<T> AsAsyncEnumerable();
    Task<List<T>> ToListAsync(CancellationToken token = default); Task<T[]> ToArrayAsync(CancellationToken token = default);
    Task<T> FirstAsync(CancellationToken token = default); Task<T> FirstAsync(Func<T, bool> test, CancellationToken token = default);
    Task<T> FirstOrDefaultAsync(CancellationToken token = default); Task<T> FirstOrDefaultAsync(Func<T, bool> test, CancellationToken token = default);
    Task<T> SingleAsync(CancellationToken token = default); Task<T> SingleAsync(Func<T, bool> test, CancellationToken token = default);
    Task<T> SingleOrDefaultAsync(CancellationToken token = default); Task<T> SingleOrDefaultAsync(Func<T, bool> test, CancellationToken token = default);
    Task<bool> AnyAsync(Func<T, bool> test, CancellationToken token = default); Task<int> CountAsync(Func<T, bool> test, CancellationToken token = default);
}
interface IOrderedQueryable<T> : IQueryable<T> {
    IOrderedQueryable<T> ThenBy<K>(Func<T, K> key); IOrderedQueryable<T> ThenByDescending<K>(Func<T, K> key);
}
// What a query expression gives.
interface QueryResult<T> : IOrderedQueryable<T>, IOrderedEnumerable<T> { }
class DbSet<T> : IQueryable<T> { T Find(params object[] key); ValueTask<T> FindAsync(params object[] key); EntityEntry<T> Add(T entity); }
class EntityEntry<T> { T Entity; }

interface IReadOnlyCollection<T> : IEnumerable<T> { int Count { get; } }
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int at] { get; } }
interface ICollection<T> : IEnumerable<T> { int Count { get; } void Add(T item); bool Remove(T item); void Clear(); bool Contains(T item); void CopyTo(T[] target, int at); }
interface IList<T> : ICollection<T> { T this[int at] { get; } int IndexOf(T item); void Insert(int at, T item); }
interface IReadOnlySet<T> : IReadOnlyCollection<T> { bool Contains(T item); }
interface ISet<T> : ICollection<T> { bool Add(T item); }

class Array : IEnumerable {
    int Length; static T[] Empty<T>(); static T Find<T>(T[] items, Predicate<T> test);
    static bool Exists<T>(T[] items, Predicate<T> test); static int FindIndex<T>(T[] items, Predicate<T> test);
    static R[] ConvertAll<T, R>(T[] items, Func<T, R> change); static void ForEach<T>(T[] items, Action<T> action);
}
class ArrayOf<T> : Array, IList<T>, IReadOnlyList<T>, Span<T> { Span<T> AsSpan(params int[] range); }
class List<T> : IList<T>, IReadOnlyList<T> {
    void AddRange(IEnumerable<T> items); void ForEach(Action<T> action); void Sort(Comparison<T> order = null);
    T Find(Predicate<T> test); T FindLast(Predicate<T> test); List<T> FindAll(Predicate<T> test); int FindIndex(Predicate<T> test);
    bool Exists(Predicate<T> test); bool TrueForAll(Predicate<T> test); int RemoveAll(Predicate<T> test);
    List<R> ConvertAll<R>(Func<T, R> change); List<T> GetRange(int first, int count); ReadOnlyCollection<T> AsReadOnly();
}
class Collection<T> : IList<T>, IReadOnlyList<T> { IList<T> Items; }
class ObservableCollection<T> : Collection<T> { }
class KeyedCollection<K, T> : Collection<T> { bool TryGetValue(K key, out T item); }
class ReadOnlyCollection<T> : IList<T>, IReadOnlyList<T> { }
struct ImmutableArray<T> : IList<T>, IReadOnlyList<T> { int Length; }
class ImmutableList<T> : IList<T>, IReadOnlyList<T> { }
class HashSet<T> : ISet<T>, IReadOnlySet<T> { }
class SortedSet<T> : ISet<T>, IReadOnlySet<T> { }
class LinkedList<T> : ICollection<T>, IReadOnlyCollection<T> { LinkedListNode<T> First, Last; }
class LinkedListNode<T> { T Value; LinkedListNode<T> Next, Previous; }
class Queue<T> : IReadOnlyCollection<T> { void Enqueue(T item); T Dequeue(); T Peek(); bool TryDequeue(out T item); bool TryPeek(out T item); }
class Stack<T> : IReadOnlyCollection<T> { void Push(T item); T Pop(); T Peek(); bool TryPop(out T item); bool TryPeek(out T item); }
class ConcurrentQueue<T> : IReadOnlyCollection<T> { void Enqueue(T item); bool TryDequeue(out T item); bool TryPeek(out T item); }
class ConcurrentBag<T> : IReadOnlyCollection<T> { void Add(T item); bool TryTake(out T item); }

struct KeyValuePair<K, V> { K Key, _1; V Value, _2; }
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
    V this[K key] { get; } IEnumerable<K> Keys { get; } IEnumerable<V> Values { get; }
    bool ContainsKey(K key); bool TryGetValue(K key, out V value); V GetValueOrDefault(K key, V other = default);
}
interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>> {
    V this[K key] { get; } ICollection<K> Keys { get; } ICollection<V> Values { get; }
    bool ContainsKey(K key); bool TryGetValue(K key, out V value); void Add(K key, V value); bool TryAdd(K key, V value);
    bool Remove(K key); bool Remove(K key, out V value);
}
class Dictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { }
class SortedDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { }
class SortedList<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { }
class ImmutableDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { }
class FrozenDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { }
class ConcurrentDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {
    V GetOrAdd(K key, V value); V GetOrAdd(K key, Func<K, V> make); V GetOrAdd<A>(K key, Func<K, A, V> make, A argument);
    V AddOrUpdate(K key, params object[] values); bool TryRemove(K key, out V value);
}
