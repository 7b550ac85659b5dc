package simulator

import (
	"iter"
	"strings"
	"time"

	"github.com/beevik/etree"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// node is an element of a received document, or its absence. Paths are local
// names joined by slashes.
type node struct {
	element *etree.Element
	// malformed is shared by a document's nodes, and names a value that the XSD would refuse.
	malformed *string
}

// all yields the children with a name.
func (n node) all(name string) iter.Seq[node] {
	return func(yield func(node) bool) {
		if n.element == nil {
			return
		}
		for _, token := range n.element.Child {
			if child, ok := token.(*etree.Element); ok && child.Tag == name && !yield(node{child, n.malformed}) {
				return
			}
		}
	}
}

func (n node) first(name string) node {
	for child := range n.all(name) {
		return child
	}
	return node{malformed: n.malformed}
}

func (n node) at(path string) node {
	for name := range strings.SplitSeq(path, "/") {
		n = n.first(name)
	}
	return n
}

func (n node) has(path string) bool { return n.at(path).element != nil }

func (n node) text(path string) string {
	if element := n.at(path).element; element != nil {
		return strings.TrimSpace(element.Text())
	}
	return ""
}

func (n node) attribute(path, name string) string {
	if element := n.at(path).element; element != nil {
		return element.SelectAttrValue(name, "")
	}
	return ""
}

// number is zero for an absent element.
func (n node) number(path string) decimal.Decimal {
	element := n.at(path).element
	if element == nil {
		return decimal.Decimal{}
	}
	number, err := decimal.Parse(strings.TrimSpace(element.Text()))
	if err != nil {
		*n.malformed = path
	}
	return number
}

func (n node) date(path string) receipt.Date {
	text := n.text(path)
	if _, err := time.Parse(time.DateOnly, text); err != nil {
		*n.malformed = path
	}
	return receipt.Date(text)
}
