package pipeline_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/schemascope/schemascope/kernels/details"
	"github.com/schemascope/schemascope/pipeline"
	"github.com/schemascope/schemascope/readers"
	_ "github.com/schemascope/schemascope/readers/csv"
	"github.com/schemascope/schemascope/readers/records"
)

func detailsOf(t *testing.T, source readers.Source, options pipeline.Options) (all []*pipeline.Details) {
	t.Helper()
	defer source.Close()
	options.Details = true
	report, err := pipeline.Profile(t.Context(), nil, source, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, field := range report.Entities[0].Fields {
		all = append(all, field.Details)
	}
	return all
}

func tabSeparated(t *testing.T, lines []string) readers.Source {
	t.Helper()
	path := filepath.Join(t.TempDir(), "t.tsv")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	source, err := readers.Open(t.Context(), path, readers.Options{Delimiter: '\t', NoHeader: true})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

// outline is a column's type, range, mean, digits and commonest value.
func outline(d *pipeline.Details) string {
	parts := []string{d.Type.String()}
	if d.Min != nil {
		parts = append(parts, d.Min.Text+" to "+d.Max.Text)
	}
	if d.Mean != nil {
		parts = append(parts, fmt.Sprint("mean ", *d.Mean))
	}
	if d.Digits != nil {
		parts = append(parts, fmt.Sprint("digits ", *d.Digits))
	}
	if len(d.Top) > 0 {
		parts = append(parts, fmt.Sprint("top ", d.Top[0]))
	}
	return strings.Join(parts, "; ")
}

func TestDetailsOfEachSpelling(t *testing.T) {
	long := strings.Repeat("é", 49) + "x"
	for cells, want := range map[string]string{
		"9|10| 10 |-007|n/a":            "integer; -7 to 10; mean 5.5; digits {2 0}; top { 10  1}",
		"1.1|2.20":                      "float; 1.1 to 2.2; mean 1.65; digits {3 2}; top {1.1 1}",
		"-1.5e-9|2E+3|0":                "float; -1.5e-9 to 2000; mean 666.6666666661666; digits {14 10}; top {-1.5e-9 1}",
		"1e308|1.7e308":                 "float; 1e+308 to 1.7e+308; mean 1.35e+308; digits {309 0}; top {1.7e308 1}",
		"0|1|1|1":                       "boolean; 0 to 1; mean 0.75; digits {1 0}; top {1 3}",
		"1|yes|yes":                     "boolean; top {yes 2}",
		"1,234|7|2,500,000":             "integer; 7 to 2500000; mean 833747; digits {7 0}; top {1,234 1}",
		"1,234|7|2,5":                   "float; 1.234 to 7; mean 3.578; digits {4 3}; top {1,234 1}",
		"1.234|-1.000,50":               "float; -1000.5 to 1234; mean 116.75; digits {6 2}; top {-1.000,50 1}",
		"1\u00a0234,5|12":               "float; 12 to 1234.5; mean 623.25; digits {5 1}; top {12 1}",
		"1'234|12":                      "integer; 12 to 1234; mean 623; digits {4 0}; top {1'234 1}",
		"03/04/2024|13/01/2024":         "date; 2024-01-13 to 2024-04-03; top {03/04/2024 1}",
		"03/04/2024|01/13/2024":         "date; 2024-01-13 to 2024-03-04; top {01/13/2024 1}",
		"1 Feb 1901|31 Jan 2024":        "date; 1901-02-01 to 2024-01-31; top {1 Feb 1901 1}",
		"2:30 PM|12:05 AM":              "time; 00:05:00 to 14:30:00; top {12:05 AM 1}",
		"2024-01-02|2024-01-02 1:00+02": "datetime; 2024-01-01T23:00:00 to 2024-01-02T00:00:00; top {2024-01-02 1}",
		"9|10|caf\xe9|caf\xe9":          "string; 10 to café; top {café 2}",
		`[1]|{}`:                        "json; top {[1] 1}",
		"n/a":                           "null",

		"7000000000000000000002|7000000000000000000001":  "integer; 7000000000000000000001 to 7000000000000000000002; mean 7e+21; digits {22 0}; top {7000000000000000000001 1}",
		"-0.12345678901234567891|-0.1234567890123456789": "decimal; -0.12345678901234567891 to -0.1234567890123456789; mean -0.12345678901234568; digits {20 20}; top {-0.1234567890123456789 1}",
		long + "éa|" + long + "éb|" + long + "éb":        "string; " + long + "… to " + long + "…; top {" + long + "… 2}",
	} {
		got := detailsOf(t, tabSeparated(t, strings.Split(cells, "|")), pipeline.Options{NullTokens: []string{"n/a"}})[0]
		if outline(got) != want {
			t.Errorf("%s:\n got %s\nwant %s", cells, outline(got), want)
		}
	}
}

func TestDetailsOfTypedColumns(t *testing.T) {
	for _, test := range []struct {
		of           arrow.DataType
		values, want string
	}{
		{arrow.PrimitiveTypes.Int8, `[-3, null, 5, 5, 1]`, "integer; -3 to 5; mean 2; digits {1 0}; top {5 2}"},
		{arrow.PrimitiveTypes.Int64, `["-9223372036854775808", "999999999999999999"]`, "integer; -9223372036854775808 to 999999999999999999; mean -4.111686018427388e+18; digits {19 0}; top {-9223372036854775808 1}"},
		{arrow.PrimitiveTypes.Uint64, `["18446744073709551615", 3]`, "integer; 3 to 18446744073709551615; mean 9.223372036854776e+18; digits {20 0}; top {18446744073709551615 1}"},
		{arrow.PrimitiveTypes.Float32, `[1.1, 2.2]`, "float; 1.1 to 2.2; mean 1.65; digits {2 1}; top {1.1 1}"},
		{arrow.PrimitiveTypes.Float64, `["NaN", -0.0, 0.0, 3]`, "float; 0 to 3; mean 1; digits {1 0}; top {0 2}"},
		{arrow.PrimitiveTypes.Float64, `["-Inf", 2.5]`, "float; -Infinity to 2.5; digits {2 1}; top {-Infinity 1}"},
		{&arrow.Decimal128Type{Precision: 9, Scale: 2}, `["1.50", "-12.25"]`, "decimal; -12.25 to 1.5; mean -5.375; digits {4 2}; top {-12.25 1}"},
		{&arrow.Decimal256Type{Precision: 40, Scale: 1}, `["100000000000000000000.5"]`, "decimal; 100000000000000000000.5 to 100000000000000000000.5; mean 1e+20; digits {22 1}; top {100000000000000000000.5 1}"},
		{arrow.FixedWidthTypes.Boolean, `[true, false, true]`, "boolean; top {true 2}"},
		{arrow.FixedWidthTypes.Date32, `["2024-02-29", "1969-12-31"]`, "date; 1969-12-31 to 2024-02-29; top {1969-12-31 1}"},
		{arrow.FixedWidthTypes.Date64, `["2024-02-29", "1969-12-31"]`, "date; 1969-12-31 to 2024-02-29; top {1969-12-31 1}"},
		{arrow.FixedWidthTypes.Timestamp_ms, `[-1, 1000]`, "datetime; 1969-12-31T23:59:59.999 to 1970-01-01T00:00:01; top {1969-12-31T23:59:59.999 1}"},
		{arrow.FixedWidthTypes.Time64us, `["14:30:00.25", "09:05:00"]`, "time; 09:05:00 to 14:30:00.25; top {09:05:00 1}"},
		{arrow.FixedWidthTypes.Duration_ms, `[1500]`, "string; 1.5s to 1.5s; top {1.5s 1}"},
		{arrow.BinaryTypes.Binary, `["AP8="]`, "string; 0x00ff to 0x00ff; top {0x00ff 1}"},
		{arrow.BinaryTypes.String, `["", "b", null]`, "string;  to b; top { 1}"},
		{&arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, `["12", null, "3", "3"]`, "integer; 3 to 12; mean 6; digits {2 0}; top {3 2}"},
	} {
		values, _, err := array.FromJSON(memory.DefaultAllocator, test.of, strings.NewReader(test.values))
		if err != nil {
			t.Fatal(err)
		}
		shape := arrow.NewSchema([]arrow.Field{{Name: "v", Type: test.of, Nullable: true}}, nil)
		reader, err := array.NewRecordReader(shape, []arrow.RecordBatch{array.NewRecordBatch(shape, []arrow.Array{values}, -1)})
		if err != nil {
			t.Fatal(err)
		}
		if got := outline(detailsOf(t, records.FromReader("t", reader), pipeline.Options{})[0]); got != test.want {
			t.Errorf("%s %s:\n got %s\nwant %s", test.of, test.values, got, test.want)
		}
	}
}

func TestHistogramsStartOnRoundValues(t *testing.T) {
	for cells, want := range map[string]string{
		"2|4|4":                 "3 bins, from 2 3 to 5",
		"-0.25|0.3":             "12 bins, from -0.25 -0.2 to 0.35",
		"0|0.0":                 "1 bins, from 0 0.1 to 0.1",
		"3|999":                 "20 bins, from 0 50 to 1000",
		"2023-02-27|2023-03-02": "4 bins, from 2023-02-27 2023-02-28 to 2023-03-03",
		"2022-03-17|2024-01-31": "23 bins, from 2022-03-01 2022-04-01 to 2024-02-01",
		"00:10|23:59":           "24 bins, from 00:00:00 01:00:00 to 24:00:00",
	} {
		bins := detailsOf(t, tabSeparated(t, strings.Split(cells, "|")), pipeline.Options{})[0].Histogram
		if got := fmt.Sprintf("%d bins, from %s %s to %s", len(bins), bins[0].From.Text, bins[0].To.Text, bins[len(bins)-1].To.Text); got != want {
			t.Errorf("%s: got %s, want %s", cells, got, want)
		}
	}
}

// The columns are few values, skewed values past what is counted exactly, and
// nearly unique ones of any size and sign.
func TestDetailsAgreeWithPlainArithmeticAtAnyThreadCount(t *testing.T) {
	const rows = 120_000
	random := rand.New(rand.NewPCG(5, 5))
	skewed := rand.NewZipf(random, 1.1, 1, 1e9)
	lines, columns := make([]string, rows), make([][]string, 3)
	for row := range lines {
		cells := []string{
			fmt.Sprint(random.IntN(3000) - 1000),
			fmt.Sprint(skewed.Uint64()),
			fmt.Sprintf("%.*f", random.IntN(6), random.NormFloat64()*math.Pow10(5+random.IntN(4)+row/40_000)),
		}
		for i, cell := range cells {
			columns[i] = append(columns[i], cell)
		}
		lines[row] = strings.Join(cells, "\t") + "\t" + strings.Repeat("padding", 5)
	}
	want := detailsOf(t, tabSeparated(t, lines), pipeline.Options{Threads: 1})
	for i, cells := range columns {
		checkArithmetic(t, want[i], cells)
	}
	if tops := []int{len(want[0].Top), len(want[1].Top), len(want[2].Top)}; !slices.Equal(tops, []int{details.MaxTop, details.MaxTop, 0}) ||
		want[0].TopApproximate || !want[1].TopApproximate || !want[2].TopApproximate {
		t.Errorf("the numbers of top values are %v", tops)
	}
	for _, threads := range []int{2, 3, 16} {
		random.Shuffle(rows, func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		if got := detailsOf(t, tabSeparated(t, lines), pipeline.Options{Threads: threads}); !reflect.DeepEqual(got, want) {
			text, _ := json.Marshal([][]*pipeline.Details{got, want})
			t.Errorf("%d threads differ from one: %s", threads, text)
		}
	}
}

func checkArithmetic(t *testing.T, got *pipeline.Details, cells []string) {
	t.Helper()
	exact := func(text string) *big.Rat {
		number, _ := new(big.Rat).SetString(text)
		return number
	}
	sum, counts, lengths := new(big.Rat), map[string]int64{}, details.Lengths{Min: math.MaxInt}
	numbers := make([]*big.Rat, len(cells))
	for i, cell := range cells {
		numbers[i] = exact(cell)
		sum.Add(sum, numbers[i])
		counts[cell]++
		lengths = details.Lengths{Min: min(lengths.Min, len(cell)), Max: max(lengths.Max, len(cell))}
	}
	slices.SortFunc(numbers, (*big.Rat).Cmp)
	mean, _ := sum.Quo(sum, big.NewRat(int64(len(cells)), 1)).Float64()
	if exact(got.Min.Text).Cmp(numbers[0]) != 0 || exact(got.Max.Text).Cmp(numbers[len(cells)-1]) != 0 || *got.Mean != mean || *got.Lengths != lengths {
		t.Errorf("got %s and lengths %v, want mean %v and lengths %v", outline(got), *got.Lengths, mean, lengths)
	}
	binned := 0
	for _, bin := range got.Histogram {
		from, _ := slices.BinarySearchFunc(numbers, exact(bin.From.Text), (*big.Rat).Cmp)
		to, _ := slices.BinarySearchFunc(numbers, exact(bin.To.Text), (*big.Rat).Cmp)
		if binned += to - from; bin.Rows != int64(to-from) {
			t.Errorf("bin %v should have %d rows", bin, to-from)
		}
	}
	if binned != len(cells) {
		t.Errorf("the histogram spans %d rows", binned)
	}
	var tolerance int64
	if got.TopApproximate {
		tolerance = int64(len(cells) / 2000)
	}
	for _, top := range got.Top {
		if off := top.Rows - counts[top.Value]; max(off, -off) > tolerance {
			t.Errorf("%v is off by %d", top, off)
		}
		delete(counts, top.Value)
	}
	for value, rows := range counts {
		if len(got.Top) > 0 && rows > got.Top[len(got.Top)-1].Rows+tolerance {
			t.Errorf("%s has %d rows, and is not in %v", value, rows, got.Top)
		}
	}
}
