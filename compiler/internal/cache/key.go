package cache

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"reflect"
	"slices"
)

// A Key names a value in a Store.
type Key [sha256.Size]byte

// KeyOf covers all of some values, field by field. They must be plain data with no cycle, and maps must have strings
// for keys. It does not go through JSON, which is what many keys are there to spare, and which leaves fields out.
func KeyOf(values ...any) Key {
	return sha256.Sum256(appendValue(nil, reflect.ValueOf(values)))
}

func appendValue(to []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map:
		if v.IsNil() {
			return append(to, 0)
		}
		to = append(to, 1)
	}
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return appendText(to, v.String())
	case kind == reflect.Bool && v.Bool():
		return append(to, 1)
	case kind == reflect.Bool:
		return append(to, 0)
	case v.CanInt():
		return binary.AppendVarint(to, v.Int())
	case v.CanUint():
		return binary.AppendUvarint(to, v.Uint())
	case v.CanFloat():
		return binary.AppendUvarint(to, math.Float64bits(v.Float()))
	case kind == reflect.Pointer:
		return appendValue(to, v.Elem())
	case kind == reflect.Interface:
		return appendValue(appendText(to, v.Elem().Type().String()), v.Elem())
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		return appendText(to, v.Bytes())
	}
	return appendParts(to, v)
}

func appendParts(to []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			to = appendValue(to, v.Field(i))
		}
	case kind == reflect.Slice, kind == reflect.Array:
		to = binary.AppendUvarint(to, uint64(v.Len()))
		for i := range v.Len() {
			to = appendValue(to, v.Index(i))
		}
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		to = binary.AppendUvarint(to, uint64(len(keys)))
		for _, key := range keys {
			to = appendValue(appendText(to, key.String()), v.MapIndex(key))
		}
	default:
		// A key that covered less than its caller believes would give wrong builds.
		panic("a cache key cannot cover a " + v.Type().String())
	}
	return to
}

func appendText[Text string | []byte](to []byte, text Text) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}
