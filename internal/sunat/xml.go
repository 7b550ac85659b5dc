package sunat

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"golang.org/x/net/html/charset"
)

// maxDepth is over twice the depth of a signed CDR.
const maxDepth = 32

// Walk calls visit as each element closes, with the local names that lead to
// it and its trimmed text. Prefixes and namespaces differ from one OSE to the next.
// encoding is the charset that HTTP named, if any; an XML declaration overrules it.
func Walk(document []byte, encoding string, visit func(path []string, text string)) error {
	var source io.Reader = bytes.NewReader(document)
	if named, _ := charset.Lookup(encoding); named != nil && !bytes.HasPrefix(bytes.TrimLeft(document, "\uFEFF \r\n"), []byte("<?xml")) {
		source = named.NewDecoder().Reader(source)
	}
	decoder := xml.NewDecoder(source)
	decoder.CharsetReader = charset.NewReaderLabel
	path := make([]string, 0, maxDepth)
	var text []byte
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			return errors.New("there is no XML element")
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if len(path) == maxDepth {
				return fmt.Errorf("elements nest deeper than %d", maxDepth)
			}
			path, text = append(path, token.Name.Local), text[:0]
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			visit(path, string(bytes.TrimSpace(text)))
			if path, text = path[:len(path)-1], text[:0]; len(path) == 0 {
				return nil
			}
		}
	}
}
