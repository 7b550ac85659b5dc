package receipt

import (
	"encoding/csv"
	"encoding/xml"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unavez/unavez/internal/testenv"
)

func TestCodeSetsAreSunats(t *testing.T) {
	for file, ours := range map[string]map[string]bool{"cat_02.xml": currencyCodes, "cat_03.xml": unitCodes, "cat_04.xml": countryCodes} {
		text, err := os.ReadFile(testenv.Shared(t, "sunat/catalogs/"+file))
		if err != nil {
			t.Fatal(err)
		}
		var list struct {
			Entries []struct {
				Code string `xml:"id,attr"`
			} `xml:"c"`
		}
		if err := xml.Unmarshal(text, &list); err != nil {
			t.Fatal(err)
		}
		theirs := map[string]bool{}
		for _, entry := range list.Entries {
			if entry.Code != "" && entry.Code != "Code" { // the lists hold a blank and a stray heading
				theirs[entry.Code] = true
			}
		}
		if diff := cmp.Diff(slices.Sorted(maps.Keys(theirs)), slices.Sorted(maps.Keys(ours))); diff != "" {
			t.Errorf("%s (-SUNAT +ours):\n%s", file, diff)
		}
	}
}

// workbookSheet reads a sheet of SUNAT's validation workbook.
func workbookSheet(t *testing.T, name string) [][]string {
	t.Helper()
	file, err := os.Open(testenv.Shared(t, "sunat/rules/"+name+".csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestCatalogsAreSunats(t *testing.T) {
	theirs, number := map[string][]string{}, ""
	for _, row := range workbookSheet(t, "Catalogos") {
		cells := slices.DeleteFunc(row[1:], func(cell string) bool { return cell == "" })
		if len(cells) > 1 && cells[0] == "No." {
			number = cells[1]
		} else if len(cells) > 1 && allDigits(cells[0]) {
			theirs[number] = append(theirs[number], cells[0])
		}
	}
	// The workbook of August 2026 added these to February's.
	theirs["10"] = append(theirs["10"], "13")
	theirs["54"] = append(theirs["54"], "038", "042", "043", "046", "047")
	slices.Sort(theirs["54"])
	for number, catalog := range map[string]Catalog{"09": CreditNote.Reasons(), "10": DebitNote.Reasons(), "52": Legends, "54": Detractions} {
		var ours []string
		for _, entry := range catalog {
			ours = append(ours, entry.Code)
		}
		if diff := cmp.Diff(theirs[number], ours); diff != "" {
			t.Errorf("catalog %s (-SUNAT +ours):\n%s", number, diff)
		}
	}
}

func TestNamedCodesAreValid(t *testing.T) {
	for _, named := range []struct {
		catalog Catalog
		valid   func(code string) bool
	}{
		{Units, func(code string) bool { return unitCodes[code] }},
		{Currencies, func(code string) bool { return currencyCodes[code] }},
		{IDTypes, func(code string) bool { return IDType(code).Code() != "" }},
	} {
		for _, entry := range named.catalog {
			if !named.valid(entry.Code) {
				t.Errorf("%s (%s) is offered but would be refused", entry.Code, entry.Name)
			}
		}
	}
	if got := Units.Name("KGM") + " " + Units.Name("4A"); got != "Kilogramo 4A" {
		t.Errorf("names = %q, want the Spanish one and else the code", got)
	}
}
