package receipt

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/testenv"
)

// rejectingCodes returns the codes of the rules in force for the documents that we send.
func rejectingCodes(t *testing.T) map[int]bool {
	codes := map[int]bool{3507: true}
	for code := 3496; code <= 3504; code++ { // with 3507, those that 2027 brought
		codes[code] = true
	}
	for _, sheet := range []string{"General", "Factura2_0", "Boleta2_0", "NotaCredito2_0", "NotaDebito2_0", "Resumen_Diario1_1", "Comunicacion_de_Baja1_0"} {
		for _, row := range workbookSheet(t, sheet) {
			at := slices.IndexFunc(row, func(cell string) bool { return strings.TrimSpace(cell) == "ERROR" })
			if code, err := strconv.Atoi(strings.TrimSpace(row[at+1])); at >= 0 && err == nil {
				codes[code] = true
			}
		}
	}
	return codes
}

func TestDocsAccountForEveryRejectingCode(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "rules.md"))
	if err != nil {
		t.Fatal(err)
	}
	page, left := string(text), rejectingCodes(t)
	lastCell, codeRange := regexp.MustCompile(`(?m)[^|]+\|$`), regexp.MustCompile(`(\d{4})(?:–(\d{4}))?`)
	for _, heading := range []string{"Left to SUNAT", "Refused", "Impossible by construction"} {
		_, section, _ := strings.Cut(page, "\n## "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		before := len(left)
		for _, match := range codeRange.FindAllStringSubmatch(strings.Join(lastCell.FindAllString(section, -1), " "), -1) {
			first, _ := strconv.Atoi(match[1])
			last, _ := strconv.Atoi(match[2])
			for code := first; code <= max(first, last); code++ {
				delete(left, code)
			}
		}
		if count := before - len(left); !regexp.MustCompile(fmt.Sprintf(`\| \[%s\].*\| %d \|`, heading, count)).MatchString(page) {
			t.Errorf("the opening table should count %d codes under %q", count, heading)
		}
	}
	for code := range left {
		t.Errorf("the page does not say what becomes of rule %04d", code)
	}
}
