package input

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

type order struct {
	origin
	Password string           `json:"password,omitzero" input:"verbatim"`
	Owner    string           `json:"owner,omitzero" input:"filled"`
	Count    int64            `json:"count,omitzero"`
	Urgent   bool             `json:"urgent,omitzero"`
	Price    *decimal.Decimal `json:"price,omitempty"`
	Parts    []order          `json:"parts,omitzero"`
	Hidden   string           `json:"-"`
}

type origin struct {
	Name string `json:"name,omitzero"`
}

func listed(problems fault.Problems) string {
	var texts []string
	for _, problem := range problems {
		texts = append(texts, problem.Pointer+" "+string(problem.Code))
	}
	return strings.Join(texts, ", ")
}

func TestDecode(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`{"name":"Ñ"}`)
	for _, c := range []struct{ name, body, value, unread string }{
		{"a byte-order mark", "\ufeff" + `{"name":"Ñ"}`, `{"name":"Ñ"}`, ""},
		{"UTF-16 as PowerShell saves it", utf16, `{"name":"Ñ"}`, ""},
		{"spaces", `{"name":" a\u00a0\n","password":" b ","price":" 1.5 "}`, `{"name":"a","password":" b ","price":"1.5"}`, ""},
		{"null is absent", `{"name":null,"owner":null,"price":null,"parts":null}`, `{}`, ""},
		{"more digits than a float has", `{"price":123456789012.1234567891}`, `{"price":"123456789012.1234567891"}`, ""},
		{"ten places", `{"price":1.00000000005}`, `{"price":"1.0000000001"}`, ""},
		{"whole numbers", `{"count":7.0,"parts":[{"count":"007"},{"count":-9223372036854775808}]}`,
			`{"count":7,"parts":[{"count":7},{"count":-9223372036854775808}]}`, ""},
		{"not whole numbers", `{"count":7.5,"parts":[{"count":"1.000"},{"count":9223372036854775808}]}`,
			`{"parts":[{},{}]}`, "/count invalid, /parts/0/count invalid, /parts/1/count invalid"},
		{"an unread pointer is set", `{"price":"1,50","parts":[{"price":[1]}]}`,
			`{"price":"0","parts":[{"price":"0"}]}`, "/price invalid, /parts/0/price wrong_type"},
		{"reading goes on", `{"name":{"a":[1]},"urgent":"yes","parts":[5,null,{"name":"b"}],"count":true}`,
			`{"parts":[{},{},{"name":"b"}]}`, "/name wrong_type, /urgent wrong_type, /parts/0 wrong_type, /parts/1 wrong_type, /count wrong_type"},
		{"unknown properties", `{"Name":"a","a/b~":{"c":[]},"-":1,"count":2}`, `{"count":2}`,
			"/Name unknown_property, /a~1b~0 unknown_property, /- unknown_property"},
		{"NUL", `{"password":"a\u0000"}`, `{}`, "/password invalid"},
		{"a blank that would widen", `{"owner":" "}`, `{}`, "/owner invalid"},
		{"no object", `[{"name":"a"}]`, `{}`, " wrong_type"},
		{"32 levels", `{"x":` + strings.Repeat("[", 31) + strings.Repeat("]", 31) + `}`, `{}`, "/x unknown_property"},
	} {
		body, err := Decode[order]([]byte(c.body))
		value, _ := json.Marshal(body.Value)
		if err != nil || string(value) != c.value || listed(body.Unread) != c.unread {
			t.Errorf("%s: got %s with %q and %v", c.name, value, listed(body.Unread), err)
		}
	}
}

func TestBrokenJSONIsNamedAndNeverQuoted(t *testing.T) {
	for body, cause := range map[string]string{
		" \n":                                "it is empty",
		`{"password":"hunter2`:               "it ends before",
		"{\n \"password\":hunter2}":          "line 2, column 13",
		`{"password":"hunter2",}`:            "extra comma",
		`{"password":"hunter2"} {}`:          "something follows",
		`{"x":{"a":"hunter2","\u0061":1}}`:   "/x/a is given twice",
		"{\"password\":\"hunter2\xf1\"}":     "not UTF-8",
		"\ufeff{\"x\":\"hunter2\xf1\"}":      "not UTF-8",
		`{"password":"hunter2\ud800"}`:       "not valid JSON at line 1",
		`{"x":` + strings.Repeat("[", 32):    "deeper than 32",
		strings.Repeat(`{"parts":[`, 100000): "deeper than 32",
	} {
		_, err := Decode[order]([]byte(body))
		if !fault.Is(err, fault.JSONInvalid) || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%.50q gave %v", body, err)
		}
	}
}

func TestHugeInputStaysBounded(t *testing.T) {
	body, err := Decode[order]([]byte(`{"parts":[{}` + strings.Repeat(`,{}`, 100_000) + `],"count":1}`))
	if err != nil || len(body.Value.Parts) != maxItems || body.Value.Count != 1 || listed(body.Unread) != "/parts out_of_range" {
		t.Errorf("got %d parts with %q and %v", len(body.Value.Parts), listed(body.Unread), err)
	}
	unknown := make([]string, 20_000)
	for i := range unknown {
		unknown[i] = fmt.Sprintf(`"p%d":0`, i)
	}
	body, err = Decode[order]([]byte("{" + strings.Join(unknown, ",") + "}"))
	if err != nil || !body.Unread.Full() || len(body.Unread) == len(unknown) {
		t.Errorf("got %d problems and %v", len(body.Unread), err)
	}
	if first, second := body.Unread[0].Detail, body.Unread[1].Detail; !strings.Contains(first, "name, password") || strings.Contains(second, "password") {
		t.Errorf("the properties are not listed just once: %q, %q", first, second)
	}
	body, err = Decode[order]([]byte(`{"` + strings.Repeat("ñ", 100_000) + `":0}`))
	if err != nil || body.Unread[0].Pointer != "/"+strings.Repeat("ñ", maxPointer-1) {
		t.Errorf("a long name gave %.300s and %v", listed(body.Unread), err)
	}
}

func TestUnreadValueIsNotAlsoMissing(t *testing.T) {
	body, _ := Decode[order]([]byte(`{"parts":[{},5],"count":"x"}`))
	var checked fault.Problems
	for _, pointer := range []string{"/count", "/parts/0/name", "/parts/1/name", "/parts/10"} {
		checked.Add(pointer, fault.Required, "Give it.")
	}
	want := slices.Concat(body.Unread, checked[1:2], checked[3:])
	if got := fault.From(body.Err(checked)).Problems; !slices.Equal(got, want) {
		t.Errorf("got %s", listed(got))
	}
}
