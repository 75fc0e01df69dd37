package shortnum

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/internal/guardpage"
	"github.com/schemascope/schemascope/kernels/classify"
)

// randomValues returns values that are numbers or nearly so, short and long.
func randomValues(n int) (values []string, views []batch.View, data []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	for range n {
		value := make([]byte, random.IntN(9+18*random.IntN(2)))
		for i, zeros := 0, random.IntN(3)*random.IntN(8)*random.IntN(2); i < len(value); i++ {
			value[i] = '0' + byte(random.IntN(10))*byte(bit(i >= zeros))
		}
		for change := 0; change < random.IntN(4) && len(value) > 0; change++ {
			const odd = "..........---+ ,/:e\x00\xb0\xae\xff"
			value[random.IntN(len(value))/(1+random.IntN(5))] = odd[random.IntN(len(odd))]
		}
		data = append(data, value...)
		values, views = append(values, string(value)), append(views, batch.MakeView(data, len(data)-len(value), len(data)))
	}
	return values, views, data
}

func TestAgreesWithTheDefinition(t *testing.T) {
	plain, negativeZero := regexp.MustCompile(`^-?(0|[1-9]\d*)(?:\.(\d+))?$`), regexp.MustCompile(`^-[0.]+$`)
	values, views, data := randomValues(300_003)
	digits, shapes := make([]int64, len(views)), make([]Shape, len(views))
	ParseAll(views, data, digits, shapes)
	masks := map[Shape]classify.Mask{}
	for i, value := range values {
		if oneDigits, oneShape := ParseBytes([]byte(value)); oneDigits != digits[i] || oneShape != shapes[i] {
			t.Fatalf("%q: %d, %#x alone but %d, %#x in a batch", value, oneDigits, oneShape, digits[i], shapes[i])
		}
		match := plain.FindStringSubmatch(value)
		want, _ := strconv.ParseInt(strings.Replace(value, ".", "", 1), 10, 64)
		if match == nil || len(value) > MaxLongLength || negativeZero.MatchString(value) || want >= 1<<digitBits || want <= -1<<digitBits {
			if (value == "") != (shapes[i] == Empty) || Scale(shapes[i]) != NoScale {
				t.Fatalf("%q has shape %#x", value, shapes[i])
			}
			continue
		}
		got, scale := digits[i], Scale(shapes[i])
		if scale == PackedScale {
			got, scale = Unpack(got)
		}
		if got != want || scale != len(match[2]) || !MayBeNumber([]byte(value)) {
			t.Fatalf("%q gives %d at scale %d", value, got, scale)
		}
		mask := classify.Text([]byte(value), classify.All&^classify.Float64)
		if known, seen := masks[shapes[i]]; seen && known != mask {
			t.Fatalf("%q is classified unlike others of shape %#x", value, shapes[i])
		}
		masks[shapes[i]] = mask
	}
}

func TestEachDatetimeHasItsOwnKey(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(5, 6)), map[int64]string{}
	for range 200_000 {
		at := time.Date(1999+random.IntN(2), time.Month(random.IntN(12)), random.IntN(3), 23*random.IntN(2), 59*random.IntN(2), random.IntN(60), 0, time.UTC)
		value := []byte(at.Format([]string{time.DateTime, "2006-01-02T15:04:05"}[random.IntN(2)]))
		digits, shapes := make([]int64, 1), make([]Shape, 1)
		ParseAll([]batch.View{batch.MakeView(value, 0, len(value))}, value, digits, shapes)
		alone, shape := ParseBytes(value)
		if alone != digits[0] || shape != shapes[0] || !MayBeNumber(value) || (shape != datetimeShape && at.Day() != 29) {
			t.Fatalf("%s: %d, %#x alone but %d, %#x in a batch", value, alone, shape, digits[0], shapes[0])
		}
		if other, known := seen[alone]; known && other != string(value) && shape != Other {
			t.Fatalf("%s and %s share a key", value, other)
		}
		seen[alone] = string(value)
	}
}

func TestStaysInsideItsSlices(t *testing.T) {
	for n := range 20 {
		values, source, text := randomValues(n)
		views, data, want := guardpage.Slice[batch.View](t, n), guardpage.Slice[byte](t, len(text)), uint8(0)
		copy(views, source)
		copy(data, text)
		for _, value := range values {
			_, shape := ParseBytes([]byte(value))
			want |= 1 << Scale(shape)
		}
		if got := ParseAll(views, data, guardpage.Slice[int64](t, n), guardpage.Slice[Shape](t, n)); got != want {
			t.Errorf("%d values have scales %#b, want %#b", n, got, want)
		}
	}
}

func BenchmarkParseAll(b *testing.B) {
	_, views, data := randomValues(512)
	digits, shapes := make([]int64, len(views)), make([]Shape, len(views))
	for b.Loop() {
		ParseAll(views, data, digits, shapes)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(views)), "ns/value")
}
