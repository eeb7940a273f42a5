package slices

func All[T any](items []T) Seq2[int, T]
func Backward[T any](items []T) Seq2[int, T]
func Values[T any](items []T) Seq[T]
func Chunk[S any](items S, size int) Seq[S]

func Collect[T any](values Seq[T]) []T
func Sorted[T any](values Seq[T]) []T
func SortedFunc[T any](values Seq[T], compare any) []T
func SortedStableFunc[T any](values Seq[T], compare any) []T

func AppendSeq[S any](items S, more any) S
func Clip[S any](items S) S
func Clone[S any](items S) S
func Compact[S any](items S) S
func CompactFunc[S any](items S, equal any) S
func Concat[S any](parts ...S) S
func Delete[S any](items S, start, end int) S
func DeleteFunc[S any](items S, matches any) S
func Grow[S any](items S, count int) S
func Insert[S any](items S, at int, more ...any) S

func Max[T any](items []T) T
func MaxFunc[T any](items []T, compare any) T
func Min[T any](items []T) T
func MinFunc[T any](items []T, compare any) T
