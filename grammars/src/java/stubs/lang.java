// The types of `java.lang` and their kin. A stub lists all of a type's supertypes that stubs
// declare, but only the members whose results matter.

// A primitive type derives from those that it widens to. `$boxed` and `$unboxed` pair it with its
// class.
class $boolean { Boolean $boxed; }
class $double { Double $boxed; }
class $float extends $double { Float $boxed; }
class $long extends $float { Long $boxed; }
class $int extends $long { Integer $boxed; }
class $short extends $int { Short $boxed; }
class $char extends $int { Character $boxed; }
class $byte extends $short { Byte $boxed; }

class $Array<T> { T $element; int length; T[] clone(); }

class Object {
    boolean equals(Object other); int hashCode(); String toString(); Class<?> getClass();
    void notify(); void notifyAll(); void wait(long... time);
}

// Stands for a library's type of which nothing is known. Its methods have these results in every
// library that has them.
class AnyLibrary {
    String toString(); int hashCode(); boolean equals(Object other); Class<?> getClass();
    int size(); int length(); boolean isEmpty(); String getName(); String getMessage();
    <T> T getBean(Class<T> type); <T> T getBean(String name, Class<T> type);
    <T> T getInstance(Class<T> type); <T> T getAnnotation(Class<T> type);
    <T> T getMapper(Class<T> type); <T> T create(Class<T> type); <T> T unwrap(Class<T> type);
    <T> T readValue(Object text, Class<T> type); <T> T convertValue(Object value, Class<T> type);
    <T> T fromJson(Object text, Class<T> type); <T> T parseObject(Object text, Class<T> type);
    <T> T readEntity(Class<T> type); <T> T find(Class<T> type, Object key);
    <T> T getForObject(Object url, Class<T> type, Object... parts);
    <T> T postForObject(Object url, Object body, Class<T> type, Object... parts);
    <T> T mock(Class<T> type); <T> T spy(T value); <T> T verify(T mock, Object... how);
    <T extends Throwable> T assertThrows(Class<T> type, Object... code);
}

interface Comparable<T> { int compareTo(T other); }
interface AutoCloseable { void close(); }
interface Closeable extends AutoCloseable { void close(); }
interface CharSequence { int length(); char charAt(int at); CharSequence subSequence(int from, int to); }
interface Appendable { Appendable append(Object text); }

class String implements CharSequence, Comparable<String> {
    static String format(Object... parts); static String valueOf(Object... value);
    static String join(Object... parts); String formatted(Object... parts);
    String substring(int... range); String trim(); String strip(); String intern();
    String toLowerCase(Object... locale); String toUpperCase(Object... locale);
    String replace(Object old, Object other); String replaceAll(String old, String other);
    String replaceFirst(String old, String other); String concat(String other); String repeat(int times);
    String[] split(Object... pattern); char[] toCharArray(); byte[] getBytes(Object... charset);
    int indexOf(Object... sought); int lastIndexOf(Object... sought); int codePointAt(int at);
    boolean isEmpty(); boolean isBlank(); boolean contains(Object part); boolean matches(String pattern);
    boolean startsWith(Object... part); boolean endsWith(String part); boolean equalsIgnoreCase(String other);
    Stream<String> lines();
}
class StringBuilder implements CharSequence, Appendable, Comparable<StringBuilder> {
    StringBuilder append(Object... text); StringBuilder insert(Object... text); String substring(int... range);
}

class Number {
    int intValue(); long longValue(); double doubleValue(); float floatValue();
    short shortValue(); byte byteValue();
}
class Boolean implements Comparable<Boolean> {
    boolean $unboxed; static Boolean TRUE, FALSE; boolean booleanValue();
    static Boolean valueOf(Object value); static boolean parseBoolean(String text);
}
class Character implements Comparable<Character> {
    char $unboxed; char charValue(); static Character valueOf(char value);
}
class Byte extends Number implements Comparable<Byte> { byte $unboxed; }
class Short extends Number implements Comparable<Short> { short $unboxed; }
class Integer extends Number implements Comparable<Integer> {
    int $unboxed; static int MAX_VALUE, MIN_VALUE; static String toString(int... value);
    static Integer valueOf(Object... value); static int parseInt(Object... text);
}
class Long extends Number implements Comparable<Long> {
    long $unboxed; static long MAX_VALUE, MIN_VALUE; static String toString(long... value);
    static Long valueOf(Object... value); static long parseLong(Object... text);
}
class Float extends Number implements Comparable<Float> { float $unboxed; static float parseFloat(String text); }
class Double extends Number implements Comparable<Double> {
    double $unboxed; static Double valueOf(Object value); static double parseDouble(String text);
}
class BigDecimal extends Number implements Comparable<BigDecimal> { static BigDecimal ZERO, ONE; }
class BigInteger extends Number implements Comparable<BigInteger> { static BigInteger ZERO, ONE; }

class Math {
    static int min(int a, int b); static long min(long a, long b); static double min(double a, double b);
    static int max(int a, int b); static long max(long a, long b); static double max(double a, double b);
}
class System {
    static long currentTimeMillis(); static long nanoTime(); static String lineSeparator();
    static String getProperty(String... name); static String getenv(String name);
}
class Objects {
    static <T> T requireNonNull(T value, Object... message);
    static <T> T requireNonNullElse(T value, T other);
    static String toString(Object... value);
}

class Enum<E> implements Comparable<E> { String name(); int ordinal(); }
interface Type { String getTypeName(); }
class Class<T> implements Type {
    T cast(Object value); T newInstance(); T[] getEnumConstants(); Class<T> getSuperclass();
    Class<?> getComponentType(); static Class<?> forName(Object... name);
    String getName(); String getSimpleName();
    Constructor<T> getConstructor(Object... types); Constructor<T> getDeclaredConstructor(Object... types);
    <A> A getAnnotation(Class<A> type);
}
class Constructor<T> { T newInstance(Object... args); <A> A getAnnotation(Class<A> type); }

class Throwable { String getMessage(); String getLocalizedMessage(); Throwable getCause(); }
class Exception extends Throwable {}
class RuntimeException extends Exception {}
class IllegalArgumentException extends RuntimeException {}
class IllegalStateException extends RuntimeException {}
class IOException extends Exception {}

class Thread implements Runnable {
    void run(); void start(); void interrupt(); void join(long... time); String getName();
    static void sleep(long time);
}
class ThreadLocal<T> {
    T get(); void set(T value); static <S> ThreadLocal<S> withInitial(Supplier<S> first);
}
class Reference<T> { T get(); }
class WeakReference<T> extends Reference<T> { WeakReference(T value) {} }
class SoftReference<T> extends Reference<T> { SoftReference(T value) {} }
class AtomicReference<T> {
    AtomicReference(T... value) {}
    T get(); T getAndSet(T value); T updateAndGet(UnaryOperator<T> change); T getAndUpdate(UnaryOperator<T> change);
}
class ServiceLoader<T> implements Iterable<T> {
    static <S> ServiceLoader<S> load(Class<S> type, Object... loader); Optional<T> findFirst();
}
