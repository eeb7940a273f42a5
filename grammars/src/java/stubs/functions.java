// The functional interfaces. A lambda stands for the one method that has no body.

interface Runnable { void run(); }
interface Callable<T> { T call(); }
interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T value); }
interface BiConsumer<A, B> { void accept(A first, B second); }
interface Predicate<T> { boolean test(T value); static <E> Predicate<E> not(Predicate<E> test) {} }
interface BiPredicate<A, B> { boolean test(A first, B second); }
interface Function<T, R> {
    R apply(T value);
    static <E> Function<E, E> identity() {}
    default <V> Function<T, V> andThen(Function<R, V> after) {}
}
interface BiFunction<A, B, R> { R apply(A first, B second); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface ToIntFunction<T> { int applyAsInt(T value); }
interface ToLongFunction<T> { long applyAsLong(T value); }

interface Comparator<T> {
    int compare(T first, T second);
    default Comparator<T> reversed() {}
    default Comparator<T> thenComparing(Function<T, Object> key, Object... order) {}
    static <E> Comparator<E> comparing(Function<E, Object> key, Object... order) {}
    static <E> Comparator<E> comparingInt(Function<E, Object> key) {}
    static <E> Comparator<E> comparingLong(Function<E, Object> key) {}
    static <E> Comparator<E> comparingDouble(Function<E, Object> key) {}
}
