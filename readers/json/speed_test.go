package json

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/readers"
	"github.com/schemascope/schemascope/readers/internal/scantest"
)

// BenchmarkScan times the reader alone, on one goroutine.
func BenchmarkScan(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	members := func(row int) []string {
		return []string{
			fmt.Sprintf(`"id":%d`, row), fmt.Sprintf(`"email":"user%d@example.com"`, random.IntN(1e6)),
			fmt.Sprintf(`"amount":%.2f`, 1000*random.Float64()), fmt.Sprintf(`"gift":%t`, random.IntN(9) == 0),
			`"status":"shipped"`, `"note":null`,
		}
	}
	object := func(members []string) string { return "{" + strings.Join(members, ",") + "}" }
	for _, shape := range []struct {
		name, open, between, close string
		record                     func(row int) string
	}{
		{"lines", "", "\n", "", func(row int) string { return object(members(row)) }},
		{"indented array", "[", ",", "]", func(row int) string { return "\n  {\n    " + strings.Join(members(row), ",\n    ") + "\n  }" }},
		{"shuffled", "", "\n", "", func(row int) string {
			all := members(row)
			random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			return object(all)
		}},
		{"nested", "", "\n", "", func(row int) string {
			return fmt.Sprintf(`{"order":%s,"items":[%s]}`, object(members(row)), object(members(row)))
		}},
		{"sparse", "", "\n", "", func(row int) string { return fmt.Sprintf(`{"id":%d,"k%d":1}`, row, random.IntN(5000)) }},
	} {
		b.Run(shape.name, func(b *testing.B) {
			records := make([]string, 200_000)
			for row := range records {
				records[row] = shape.record(row)
			}
			text := shape.open + strings.Join(records, shape.between) + shape.close
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := scantest.Run(b.Context(), tableOf(text, blockSize), scantest.Every(readers.Rows, 1), scantest.Build); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
