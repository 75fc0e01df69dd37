package spell_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/schemascope/schemascope/readers/internal/spell"
)

func TestNumbers(t *testing.T) {
	for want, spellings := range map[string][]string{
		"0":                    {"0", "-0", "0.000", "-0.0", "0e9", "-0E-400"},
		"1":                    {"1", "1.0", "1.000", "10e-1", "0.1E+1"},
		"-1200":                {"-1200", "-1200.0", "-1.2e3"},
		"0.005":                {"0.005", "0.0050", "5e-3"},
		"1e400":                {"1e400", "10e399", "1" + strings.Repeat("0", 400)},
		"18446744073709551617": {"18446744073709551617", "1.8446744073709551617e19"},
	} {
		for _, number := range spellings {
			if got := string(spell.Number(nil, []byte(number))); got != want {
				t.Errorf("%s is spelt %s, want %s", number, got, want)
			}
		}
	}
}

func TestNumbersAreSpeltAlikeJustWhenEqual(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	spellings := map[string]string{}
	for range 20_000 {
		number := fmt.Sprintf("%de%d", random.IntN(400)-200, random.IntN(80)-40)
		value, _ := new(big.Rat).SetString(number)
		if random.IntN(2) == 0 {
			digits, _ := value.FloatPrec()
			number = value.FloatString(digits + random.IntN(3))
		}
		spelt := string(spell.Number(nil, []byte(number)))
		if back, _ := new(big.Rat).SetString(spelt); back.Cmp(value) != 0 {
			t.Fatalf("%s became %s", number, spelt)
		}
		if other, seen := spellings[value.String()]; seen && other != spelt {
			t.Fatalf("%s is spelt both %s and %s", number, other, spelt)
		}
		spellings[value.String()] = spelt
	}
}

func TestStringsReadBack(t *testing.T) {
	for _, text := range []string{"", "plain", `a"b\c`, "tab\tline\nnul\x00", "café ☕"} {
		var back string
		if err := json.Unmarshal(spell.String(nil, text), &back); err != nil || back != text {
			t.Errorf("%q came back as %q, %v", text, back, err)
		}
	}
}
