// The containers of the language, and the generic parts of its library that give values back.
// `range` gives the fields `_key` and `_element`.
package builtin

type Slice[T any] struct {
	_key     int
	_element T
}

type Map[K, V any] struct {
	_key     K
	_element V
}

type Channel[T any] struct {
	_key     T
	_element T
}

func min[T any](first T, rest ...T) T
func max[T any](first T, rest ...T) T

// iter

type Seq[V any] func(yield func(V) bool)
type Seq2[K, V any] func(yield func(K, V) bool)

func Pull[V any](values Seq[V]) (func() (V, bool), func())

// sync and sync/atomic

type Pointer[T any] interface {
	Load() T
	Swap(value T) T
}

func OnceValue[T any](compute func() T) func() T
func OnceValues[A, B any](compute func() (A, B)) func() (A, B)

// errors and cmp

func AsType[E any](err error) (E, bool)
func Or[T any](values ...T) T

// github.com/samber/lo

func Must[T any](value T, rest ...any) T
func ToPtr[T any](value T) T
func FromPtr[T any](value T) T
func Filter[S any](items S, keep any) S
func Find[T any](items []T, matches any) (T, bool)
