package sign

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/unavez/unavez/internal/testenv"
)

func TestVerifyTakesOtherSystemsDocuments(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "sunat/samples/signed"), "*.xml"))
	if len(paths) == 0 {
		t.Fatal("no signed samples")
	}
	for _, path := range paths {
		xml, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		hash, _, err := Verify(xml)
		if err != nil || !bytes.Contains(xml, []byte("DigestValue>"+hash+"<")) {
			t.Errorf("%s: hash %q, error %v", filepath.Base(path), hash, err)
		}
		if _, _, err := Verify(bytes.Replace(xml, []byte("<cbc:IssueDate>2"), []byte("<cbc:IssueDate>1"), 1)); err == nil {
			t.Errorf("%s still verifies with another date", filepath.Base(path))
		}
	}
}
