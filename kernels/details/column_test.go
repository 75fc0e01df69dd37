package details

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/kernels/classify"
)

func viewsOf(n int, value func(i int) string) (views []batch.View, data []byte) {
	for i := range n {
		start := len(data)
		data = append(data, value(i)...)
		views = append(views, batch.MakeView(data, start, len(data)))
	}
	return views, data
}

func summarized(columns int, parts ...*Column) Summary {
	return Merge(parts, columns).Summarize(classify.PlainInteger)
}

// Workers learn a table's width at different times, and some get weights for rows.
func TestNeitherWeightsNorKnownWidthChangeASummary(t *testing.T) {
	const width = 1000
	for _, different := range []int{1, capacity(width), capacity(width) + 1, 20 * capacity(width)} {
		random := rand.New(rand.NewPCG(1, uint64(different)))
		weights := make([]int64, different)
		for i := range weights {
			weights[i] = 1 + random.Int64N(4)
		}
		weights[different/2] = int64(different)
		views, data := viewsOf(different, func(i int) string { return fmt.Sprint(i * i * i * i) })
		weighted, words := NewColumn(width), NewColumn(width)
		parts := []*Column{NewColumn(1), NewColumn(width / 3), NewColumn(width)}
		weighted.AddText(views, data, weights)
		for i, weight := range weights {
			words.AddWords(Unit{}, []int64{int64(i * i * i * i)}, weights[i:])
			for range weight {
				parts[random.IntN(len(parts))].AddText(views[i:i+1], data, nil)
			}
		}
		want, typed := summarized(width, weighted), summarized(width, words)
		if got := summarized(width, parts...); !reflect.DeepEqual(got, want) {
			t.Errorf("%d values: got %+v, want %+v", different, got, want)
		}
		if want.TopApproximate != (different > capacity(width)) || want.Top[0].Value != typed.Top[0].Value ||
			*want.Mean != *typed.Mean || !reflect.DeepEqual(want.Histogram, typed.Histogram) {
			t.Errorf("%d values: text gives %+v, words %+v", different, want, typed)
		}
	}
}

func TestLengthsCountCharacters(t *testing.T) {
	values := []string{"abcd", "😀😀😀", "abcdefghi", "caf\xe9 cr\xe8me", "éééééééé"}
	views, data := viewsOf(len(values), func(i int) string { return values[i] })
	column := NewColumn(1)
	column.Narrow(0)
	column.AddText(views, data, nil)
	if got := *Merge([]*Column{column}, 1).Summarize(classify.String).Lengths; got != (Lengths{3, 10}) {
		t.Errorf("got %v", got)
	}
}

func TestAWideTableStaysWithinItsBudget(t *testing.T) {
	const width = 5000
	views, data := viewsOf(400, func(i int) string { return fmt.Sprintf("%036d", i) })
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	columns := make([]*Column, width)
	for i := range columns {
		columns[i] = NewColumn(width)
		columns[i].AddText(views, data, nil)
	}
	runtime.GC()
	runtime.ReadMemStats(&after)
	if held := int64(after.HeapAlloc - before.HeapAlloc); held > MostBytes(len(columns)) {
		t.Errorf("the columns hold %d bytes, and the budget is %d", held, MostBytes(width))
	}
	runtime.KeepAlive(columns)
}

func BenchmarkAddText(b *testing.B) {
	for name, format := range map[string]string{"integers": "%d", "text": "user%d@example.com"} {
		for _, different := range []int{100, 1 << 20} {
			b.Run(fmt.Sprint(name, "/", different), func(b *testing.B) {
				views, data := viewsOf(1<<16, func(int) string { return fmt.Sprintf(format, rand.IntN(different)) })
				column := NewColumn(1)
				column.Narrow(classify.Text(views[0].Bytes(data), classify.All))
				for b.Loop() {
					column.AddText(views, data, nil)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(views)), "ns/value")
			})
		}
	}
}
