package output

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
)

// An Encoding writes the JSON of a document whose one long list, a member of its top object, is encoded in parts.
type Encoding struct {
	// Document encodes the document, and List the list as it would lie there.
	Document, List func(value any) ([]byte, error)
}

// The encodings of JSON and of json.Marshal.
var (
	Indented = Encoding{JSON, func(list any) ([]byte, error) { return indented(list, "  ") }}
	Compact  = Encoding{json.Marshal, json.Marshal}
)

// Part encodes some items of the list. There must be at least one.
func (e Encoding) Part(items any) ([]byte, error) {
	list, err := e.List(items)
	if err != nil {
		return nil, err
	}
	return bytes.TrimRight(list[1:bytes.LastIndexByte(list, ']')], " \n"), nil
}

// Join encodes a document with parts in place of its list. In document, that list must be standIn, which must occur
// nowhere else in it. If there are no parts, the list must be empty.
func (e Encoding) Join(document, standIn any, parts [][]byte) ([]byte, error) {
	frame, err := e.Document(document)
	if err != nil || len(parts) == 0 {
		return frame, err
	}
	mark, err := e.Part(standIn)
	if err != nil {
		return nil, err
	}
	before, after, found := bytes.Cut(frame, mark)
	if !found {
		return nil, errors.New("the document has no place for its list")
	}
	pieces := [][]byte{before, parts[0]}
	for _, part := range parts[1:] {
		pieces = append(pieces, []byte(","), part)
	}
	return slices.Concat(append(pieces, after)...), nil
}

// StandIn is the list that Join takes in place of items: one empty item, or none if there are none.
func StandIn[Item any](items []Item) []Item {
	if len(items) == 0 {
		return items
	}
	return make([]Item, 1)
}
