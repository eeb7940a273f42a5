// The collections, streams and futures of `java.util`.

interface Iterable<T> { T $element = null; Iterator<T> iterator(); default void forEach(Consumer<T> action) {} }
interface Iterator<T> { boolean hasNext(); T next(); default void forEachRemaining(Consumer<T> action) {} }
interface ListIterator<T> extends Iterator<T> { T previous(); }
interface Enumeration<T> { boolean hasMoreElements(); T nextElement(); }

interface Collection<T> extends Iterable<T> {
    int size(); boolean isEmpty(); boolean contains(Object item); boolean add(T item);
    boolean addAll(Collection<T> items); boolean remove(Object item); void clear();
    boolean removeIf(Predicate<T> test); Stream<T> stream(); Stream<T> parallelStream();
    Object[] toArray(); <A> A[] toArray(A[] array);
}
interface List<T> extends Collection<T> {
    T get(int at); T set(int at, T item); T remove(int at); void add(int at, T item); int indexOf(Object item);
    T getFirst(); T getLast(); T removeFirst(); T removeLast(); List<T> reversed();
    List<T> subList(int from, int to); ListIterator<T> listIterator(int... from); void sort(Comparator<T> order);
    void replaceAll(UnaryOperator<T> change);
    static <E> List<E> of(E... items); static <E> List<E> copyOf(Collection<E> items);
}
interface Set<T> extends Collection<T> {
    static <E> Set<E> of(E... items); static <E> Set<E> copyOf(Collection<E> items);
}
interface SortedSet<T> extends Set<T> { T first(); T last(); }
interface NavigableSet<T> extends SortedSet<T> { T pollFirst(); T pollLast(); T floor(T item); T ceiling(T item); }
interface Queue<T> extends Collection<T> { T poll(Object... time); T peek(); T element(); T remove(); }
interface Deque<T> extends Queue<T> {
    T pop(); T getFirst(); T getLast(); T peekFirst(); T peekLast(); T pollFirst(); T pollLast();
    T removeFirst(); T removeLast(); Iterator<T> descendingIterator();
}
interface BlockingQueue<T> extends Queue<T> { T take(); }

class AbstractCollection<T> implements Collection<T> {}
class AbstractList<T> extends AbstractCollection<T> implements List<T> {}
class AbstractSet<T> extends AbstractCollection<T> implements Set<T> {}
class ArrayList<T> extends AbstractList<T> { ArrayList(Collection<T> items) {} }
class LinkedList<T> extends AbstractList<T> implements Deque<T> { LinkedList(Collection<T> items) {} }
class Vector<T> extends AbstractList<T> { T elementAt(int at); }
class Stack<T> extends Vector<T> { T pop(); T peek(); }
class CopyOnWriteArrayList<T> implements List<T> {}
class HashSet<T> extends AbstractSet<T> { HashSet(Collection<T> items) {} }
class LinkedHashSet<T> extends HashSet<T> { LinkedHashSet(Collection<T> items) {} }
class TreeSet<T> extends AbstractSet<T> implements NavigableSet<T> {}
class EnumSet<T> extends AbstractSet<T> { static <E> EnumSet<E> of(E... items); static <E> EnumSet<E> allOf(Class<E> type); }
class CopyOnWriteArraySet<T> extends AbstractSet<T> {}
class ArrayDeque<T> extends AbstractCollection<T> implements Deque<T> {}
class PriorityQueue<T> extends AbstractCollection<T> implements Queue<T> {}
class ConcurrentLinkedQueue<T> extends AbstractCollection<T> implements Queue<T> {}
class LinkedBlockingQueue<T> extends AbstractCollection<T> implements BlockingQueue<T> {}

interface Entry<K, V> { K getKey(); V getValue(); V setValue(V value); }
interface Map<K, V> {
    int size(); boolean isEmpty(); boolean containsKey(Object key); void clear();
    V get(Object key); V getOrDefault(Object key, V other); V put(K key, V value); V putIfAbsent(K key, V value);
    V remove(Object key); V computeIfAbsent(K key, Function<K, V> make);
    V compute(K key, BiFunction<K, V, V> change); V computeIfPresent(K key, BiFunction<K, V, V> change);
    V merge(K key, V value, BiFunction<V, V, V> join); void forEach(BiConsumer<K, V> action);
    Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
    static <A, B> Map<A, B> of(A key, B value, Object... more); static <A, B> Map<A, B> copyOf(Map<A, B> entries);
    static <A, B> Entry<A, B> entry(A key, B value);
}
interface SortedMap<K, V> extends Map<K, V> { K firstKey(); K lastKey(); }
interface NavigableMap<K, V> extends SortedMap<K, V> {
    Entry<K, V> firstEntry(); Entry<K, V> lastEntry(); Entry<K, V> floorEntry(K key); Entry<K, V> ceilingEntry(K key);
}
interface ConcurrentMap<K, V> extends Map<K, V> {}
class AbstractMap<K, V> implements Map<K, V> {}
class HashMap<K, V> extends AbstractMap<K, V> { HashMap(Map<K, V> entries) {} }
class LinkedHashMap<K, V> extends HashMap<K, V> { LinkedHashMap(Map<K, V> entries) {} }
class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V> {}
class EnumMap<K, V> extends AbstractMap<K, V> {}
class IdentityHashMap<K, V> extends AbstractMap<K, V> {}
class WeakHashMap<K, V> extends AbstractMap<K, V> {}
class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V> {}

class Arrays {
    static <T> List<T> asList(T... items); static <T> Stream<T> stream(T[] items);
    static <T> T[] copyOf(T[] items, int size); static <T> void sort(T[] items, Comparator<T> order);
    static String toString(Object items);
}
class Collections {
    static <T> List<T> emptyList(); static <T> Set<T> emptySet(); static <K, V> Map<K, V> emptyMap();
    static <T> List<T> singletonList(T item); static <T> Set<T> singleton(T item);
    static <K, V> Map<K, V> singletonMap(K key, V value);
    static <T> List<T> unmodifiableList(List<T> items); static <T> Set<T> unmodifiableSet(Set<T> items);
    static <T> Collection<T> unmodifiableCollection(Collection<T> items);
    static <K, V> Map<K, V> unmodifiableMap(Map<K, V> entries);
    static <T> void sort(List<T> items, Comparator<T> order);
    static <T> T max(Collection<T> items, Comparator<T>... order); static <T> T min(Collection<T> items, Comparator<T>... order);
}

class Optional<T> {
    static <E> Optional<E> of(E value); static <E> Optional<E> ofNullable(E value); static <E> Optional<E> empty();
    T get(); T orElse(T other); T orElseGet(Supplier<T> other); T orElseThrow(Object... error);
    boolean isPresent(); boolean isEmpty(); void ifPresent(Consumer<T> action);
    void ifPresentOrElse(Consumer<T> action, Runnable other);
    Optional<T> filter(Predicate<T> test); Optional<T> or(Object other); Stream<T> stream();
    <R> Optional<R> map(Function<T, R> change); <R> Optional<R> flatMap(Function<T, Optional<R>> change);
}

interface Stream<T> extends AutoCloseable {
    static <E> Stream<E> of(E... items); static <E> Stream<E> ofNullable(E item);
    static <E> Stream<E> concat(Stream<E> first, Stream<E> second);
    Stream<T> filter(Predicate<T> test); Stream<T> takeWhile(Predicate<T> test); Stream<T> dropWhile(Predicate<T> test);
    Stream<T> peek(Consumer<T> action); Stream<T> sorted(Comparator<T>... order); Stream<T> distinct();
    Stream<T> limit(long count); Stream<T> skip(long count); Stream<T> parallel(); Stream<T> sequential();
    <R> Stream<R> map(Function<T, R> change); <R> Stream<R> flatMap(Function<T, Stream<R>> change);
    IntStream mapToInt(Function<T, Object> change); IntStream mapToLong(Function<T, Object> change);
    IntStream mapToDouble(Function<T, Object> change);
    void forEach(Consumer<T> action); void forEachOrdered(Consumer<T> action); long count();
    boolean anyMatch(Predicate<T> test); boolean allMatch(Predicate<T> test); boolean noneMatch(Predicate<T> test);
    Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(Comparator<T> order); Optional<T> max(Comparator<T> order);
    Optional<T> reduce(BinaryOperator<T> join); T reduce(T first, BinaryOperator<T> join);
    <A, R> R collect(Collector<T, A, R> collector); List<T> toList(); Set<T> $toSet();
    Iterator<T> iterator();
}
interface IntStream { static IntStream range(int from, int to); <R> Stream<R> mapToObj(Function<Integer, R> change); }
class StreamSupport { static <T> Stream<T> stream(Object items, boolean isParallel); }

interface Collector<T, A, R> {}
class Collectors {
    static <T> Collector<T, ?, List<T>> toList(); static <T> Collector<T, ?, List<T>> toUnmodifiableList();
    static <T> Collector<T, ?, Set<T>> toSet(); static <T> Collector<T, ?, Set<T>> toUnmodifiableSet();
    static <T> Collector<T, ?, String> joining(Object... between);
    static <T, C> Collector<T, ?, C> toCollection(Supplier<C> make);
    static <T, K, V> Collector<T, ?, Map<K, V>> toMap(Function<T, K> key, Function<T, V> value, Object... more);
    static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<T, K> key);
    static <T, K, A, V> Collector<T, ?, Map<K, V>> groupingBy(Function<T, K> key, Collector<T, A, V> values);
    static <T, U, A, R> Collector<T, ?, R> mapping(Function<T, U> change, Collector<U, A, R> values);
    static <T> Collector<T, ?, Map<Boolean, List<T>>> partitioningBy(Predicate<T> test);
}

interface Future<T> { T get(Object... time); boolean isDone(); }
interface CompletionStage<T> {
    <R> CompletableFuture<R> thenApply(Function<T, R> change, Object... executor);
    <R> CompletableFuture<R> thenApplyAsync(Function<T, R> change, Object... executor);
    <R> CompletableFuture<R> thenCompose(Function<T, CompletionStage<R>> change);
    <R> CompletableFuture<R> handle(BiFunction<T, Throwable, R> change);
    CompletableFuture<Object> thenAccept(Consumer<T> action);
    CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> action);
    CompletableFuture<T> exceptionally(Function<Throwable, T> recover);
}
class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
    T join(); static <R> CompletableFuture<R> completedFuture(R value);
    static <R> CompletableFuture<R> supplyAsync(Supplier<R> make, Object... executor);
}
