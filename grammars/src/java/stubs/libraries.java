// The containers of Spring and Guava.

interface CrudRepository<T, ID> {
    <S extends T> S save(S entity); Optional<T> findById(ID id); List<T> findAll();
    List<T> findAllById(Iterable<ID> ids); <S extends T> List<S> saveAll(Iterable<S> entities); long count();
}
interface ListCrudRepository<T, ID> extends CrudRepository<T, ID> {}
interface PagingAndSortingRepository<T, ID> extends CrudRepository<T, ID> { Page<T> findAll(Object page); }
interface JpaRepository<T, ID> extends ListCrudRepository<T, ID>, PagingAndSortingRepository<T, ID> {
    T getReferenceById(ID id); <S extends T> S saveAndFlush(S entity);
}
interface MongoRepository<T, ID> extends ListCrudRepository<T, ID>, PagingAndSortingRepository<T, ID> {}
interface Slice<T> extends Iterable<T> { List<T> getContent(); Stream<T> stream(); }
interface Page<T> extends Slice<T> { long getTotalElements(); <R> Page<R> map(Function<T, R> change); }
class HttpEntity<T> { T getBody(); }
class ResponseEntity<T> extends HttpEntity<T> {}

class Preconditions { static <T> T checkNotNull(T value, Object... message); }
class Strings { static boolean isNullOrEmpty(String text); static String nullToEmpty(String text); }
class Lists {
    static <T> ArrayList<T> newArrayList(Iterable<T> items); static <T> ArrayList<T> newArrayList(T... items);
    static <T> LinkedList<T> newLinkedList(Object... items);
    static <T> List<List<T>> partition(List<T> items, int size); static <T> List<T> reverse(List<T> items);
}
class Sets { static <T> HashSet<T> newHashSet(Iterable<T> items); static <T> HashSet<T> newHashSet(T... items); }
class Maps { static <K, V> HashMap<K, V> newHashMap(Map<K, V>... entries); }
class ImmutableCollection<T> implements Collection<T> { ImmutableList<T> asList(); }
class ImmutableList<T> extends ImmutableCollection<T> implements List<T> {
    static <E> ImmutableList<E> of(E... items); static <E> ImmutableList<E> copyOf(Iterable<E> items);
}
class ImmutableSet<T> extends ImmutableCollection<T> implements Set<T> {
    static <E> ImmutableSet<E> of(E... items); static <E> ImmutableSet<E> copyOf(Iterable<E> items);
}
class ImmutableMap<K, V> implements Map<K, V> {}
interface Multimap<K, V> { Collection<V> get(K key); Collection<V> values(); Set<K> keySet(); }
interface Cache<K, V> { V getIfPresent(Object key); ConcurrentMap<K, V> asMap(); }
interface LoadingCache<K, V> extends Cache<K, V> { V get(K key); V getUnchecked(K key); }
