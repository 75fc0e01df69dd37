package shortnum

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/batch"
	"github.com/schemascope/schemascope/internal/guardpage"
	"github.com/schemascope/schemascope/kernels/classify"
)

func randomValues(n int) (values []string, views []batch.View) {
	random := rand.New(rand.NewPCG(1, 2))
	for range n {
		value := make([]byte, random.IntN(15)*random.IntN(4)/3)
		for i := range value {
			const alphabet = "00011123456789999..--+ ,/:e\x00\xb0\xae\xff"
			value[i] = alphabet[random.IntN(len(alphabet)-random.IntN(2)*13)]
		}
		values, views = append(values, string(value)), append(views, batch.MakeView(value, 0, len(value)))
	}
	return values, views
}

func TestAgreesWithTheDefinition(t *testing.T) {
	short, negativeZero := regexp.MustCompile(`^-?(0|[1-9]\d*)(?:\.(\d+))?$`), regexp.MustCompile(`^-[0.]+$`)
	values, views := randomValues(200_003)
	digits, shapes := make([]int64, len(views)), make([]Shape, len(views))
	ParseAll(views, digits, shapes)
	masks := map[Shape]classify.Mask{}
	for i, value := range values {
		if oneDigits, oneShape := Parse(views[i]); oneDigits != digits[i] || oneShape != shapes[i] {
			t.Fatalf("%q: %d, %#x alone but %d, %#x in a batch", value, oneDigits, oneShape, digits[i], shapes[i])
		}
		match := short.FindStringSubmatch(value)
		if match == nil || len(value) > MaxLength || negativeZero.MatchString(value) {
			if (value == "") != (shapes[i] == Empty) || Scale(shapes[i]) != NoScale {
				t.Fatalf("%q has shape %#x", value, shapes[i])
			}
			continue
		}
		want, _ := strconv.ParseInt(strings.Replace(value, ".", "", 1), 10, 64)
		if digits[i] != want || Scale(shapes[i]) != len(match[2]) {
			t.Fatalf("%q gives %d at scale %d", value, digits[i], Scale(shapes[i]))
		}
		mask := classify.Text([]byte(value), classify.All)
		if known, seen := masks[shapes[i]]; seen && known != mask {
			t.Fatalf("%q is classified unlike others of shape %#x", value, shapes[i])
		}
		masks[shapes[i]] = mask
	}
}

func TestStaysInsideItsSlices(t *testing.T) {
	for n := range 20 {
		_, source := randomValues(n)
		views := guardpage.Slice[batch.View](t, n)
		copy(views, source)
		got := ParseAll(views, guardpage.Slice[int64](t, n), guardpage.Slice[Shape](t, n))
		if want := parsePortable(views, make([]int64, n), make([]Shape, n)); got != want {
			t.Errorf("%d values have scales %#b, want %#b", n, got, want)
		}
	}
}

func BenchmarkParseAll(b *testing.B) {
	_, views := randomValues(512)
	digits, shapes := make([]int64, len(views)), make([]Shape, len(views))
	for b.Loop() {
		ParseAll(views, digits, shapes)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(views)), "ns/value")
}
