package maps

func All[K, V any](entries map[K]V) Seq2[K, V]
func Keys[K, V any](entries map[K]V) Seq[K]
func Values[K, V any](entries map[K]V) Seq[V]
func Collect[K, V any](entries Seq2[K, V]) map[K]V
func Clone[M any](entries M) M
