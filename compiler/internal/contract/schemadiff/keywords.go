package schemadiff

import (
	"math"
	"slices"
)

// The JSON types. An integer is a number with one more constraint.
const (
	typeString  = "string"
	typeNumber  = "number"
	typeBoolean = "boolean"
	typeObject  = "object"
	typeArray   = "array"
	typeNull    = "null"
	typeInteger = "integer"
)

var jsonTypes = []string{typeString, typeNumber, typeBoolean, typeObject, typeArray, typeNull}

// shape is where a keyword's value holds schemas.
type shape int

const (
	plain shape = iota
	oneSchema
	schemaList
	schemaMap
)

// rule is what is known of a keyword. One with no rule may mean anything to some validator.
type rule struct {
	shape shape
	// valid checks a plain value.
	valid func(any) bool
	// only is the one type that the keyword constrains, if there is one.
	only string
	// group names the keywords that change each other's meaning.
	group string
	// whole keywords are not compared by their parts: they are the same, added, or undecidable.
	whole bool
	// recent keywords mean nothing in draft 7.
	recent bool
}

var rules = map[string]rule{
	"$schema": {valid: is[string]}, "$id": {valid: is[string]}, "$ref": {valid: is[string]},
	"$defs": {shape: schemaMap}, "definitions": {shape: schemaMap},
	"type": {valid: isTypes}, "enum": {valid: is[[]any]}, "const": {}, "default": {},
	"allOf": {shape: schemaList}, "anyOf": {shape: schemaList},

	"oneOf":            {shape: schemaList, whole: true},
	"not":              {shape: oneSchema, whole: true},
	"if":               {shape: oneSchema, whole: true, group: "if"},
	"then":             {shape: oneSchema, whole: true, group: "if"},
	"else":             {shape: oneSchema, whole: true, group: "if"},
	"format":           {valid: is[string], whole: true},
	"pattern":          {valid: is[string], whole: true, only: typeString},
	"contentEncoding":  {valid: is[string], whole: true, only: typeString},
	"contentMediaType": {valid: is[string], whole: true, only: typeString},

	"minLength":        {valid: isCount, only: typeString},
	"maxLength":        {valid: isCount, only: typeString},
	"minimum":          {valid: is[float64], only: typeNumber},
	"maximum":          {valid: is[float64], only: typeNumber},
	"exclusiveMinimum": {valid: is[float64], only: typeNumber},
	"exclusiveMaximum": {valid: is[float64], only: typeNumber},
	"multipleOf":       {valid: isPositive, only: typeNumber},

	"prefixItems": {shape: schemaList, only: typeArray, group: "items", recent: true},
	"items":       {shape: oneSchema, only: typeArray, group: "items"},
	"minItems":    {valid: isCount, only: typeArray},
	"maxItems":    {valid: isCount, only: typeArray},
	"uniqueItems": {valid: is[bool], only: typeArray},
	"contains":    {shape: oneSchema, only: typeArray, whole: true, group: "contains"},
	"minContains": {valid: isCount, only: typeArray, whole: true, group: "contains", recent: true},
	"maxContains": {valid: isCount, only: typeArray, whole: true, group: "contains", recent: true},

	"properties":           {shape: schemaMap, only: typeObject, group: "properties"},
	"patternProperties":    {shape: schemaMap, only: typeObject, group: "properties"},
	"additionalProperties": {shape: oneSchema, only: typeObject, group: "properties"},
	"propertyNames":        {shape: oneSchema, only: typeObject},
	"required":             {valid: isStrings, only: typeObject},
	"minProperties":        {valid: isCount, only: typeObject},
	"maxProperties":        {valid: isCount, only: typeObject},
	"dependentRequired":    {valid: is[map[string]any], only: typeObject, whole: true, recent: true},
	"dependentSchemas":     {shape: schemaMap, only: typeObject, whole: true, recent: true},
}

// wordingKeywords are read by the model and by no validator. zod writes `id` for a registered schema.
var wordingKeywords = []string{"title", "description", "examples", "example", "$comment", "deprecated", "readOnly", "writeOnly", "id"}

// unsupportedKeywords take their meaning from outside their own schema object, or from an older draft.
var unsupportedKeywords = []string{
	"unevaluatedProperties", "unevaluatedItems", "$dynamicRef", "$recursiveRef", "additionalItems", "dependencies",
}

func groupOf(name string) string {
	if group := rules[name].group; group != "" {
		return group
	}
	return name
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func isCount(value any) bool {
	number, ok := value.(float64)
	return ok && number >= 0 && isIntegral(number)
}

func isPositive(value any) bool {
	number, ok := value.(float64)
	return ok && number > 0
}

func isIntegral(value any) bool {
	number, ok := value.(float64)
	return ok && number == math.Trunc(number)
}

func isStrings(value any) bool {
	list, ok := value.([]any)
	return ok && all(list, is[string])
}

func isTypes(value any) bool {
	return all(listOf(value), func(item any) bool {
		name, _ := item.(string)
		return name == typeInteger || slices.Contains(jsonTypes, name)
	})
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

func typeOf(value any) string {
	switch value.(type) {
	case string:
		return typeString
	case float64:
		return typeNumber
	case bool:
		return typeBoolean
	case map[string]any:
		return typeObject
	case []any:
		return typeArray
	}
	return typeNull
}
