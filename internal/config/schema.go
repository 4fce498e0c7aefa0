package config

import (
	"encoding/json"
	"strings"
)

// Schema is a JSON Schema, of draft 7 since editors know that best.
type Schema struct {
	Draft       string          `json:"$schema,omitempty"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description,omitempty"`
	Type        []string        `json:"type,omitempty"`
	Enum        []any           `json:"enum,omitempty"`
	Minimum     *float64        `json:"minimum,omitempty"`
	Maximum     *float64        `json:"maximum,omitempty"`
	Pattern     string          `json:"pattern,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`

	Items                *Schema            `json:"items,omitempty"`
	Properties           map[string]*Schema `json:"properties,omitempty"`
	PatternProperties    map[string]*Schema `json:"patternProperties,omitempty"`
	AdditionalProperties any                `json:"additionalProperties,omitempty"` // a *Schema, or false
	AnyOf                []*Schema          `json:"anyOf,omitempty"`
}

// FileSchema describes a whole file of f's keys. No key is required, since the file may extend another.
func (f *Field) FileSchema(title string) *Schema {
	s := f.Schema()
	s.Draft, s.Title = "http://json-schema.org/draft-07/schema#", title
	s.Properties["format"] = &Schema{Description: "The version of this file's format.", Enum: []any{json.Number(Format)}}
	s.PatternProperties["^x-"] = &Schema{Description: "Ignored: a place for anchors."}
	return s
}

// JSON writes the schema, indented.
func (s *Schema) JSON() []byte {
	data, _ := json.MarshalIndent(s, "", " ") // it holds only plain values
	return append(data, '\n')
}

// Schema describes the values of a key.
func (f *Field) Schema() *Schema {
	s := &Schema{}
	switch f.Shape {
	case Leaf:
		if s = f.leafSchema(); f.word != "" {
			s = &Schema{AnyOf: []*Schema{s, wordField(f.word).Schema()}}
		}
	case Repeated:
		s.AnyOf = []*Schema{{Type: []string{"array"}, Items: f.Element.Schema()}, f.Element.Schema()}
	case Named:
		s.Type, s.AdditionalProperties = []string{"object"}, f.Element.Schema()
	case Section:
		s.Type, s.AdditionalProperties = []string{"object"}, false
		s.Properties, s.PatternProperties = map[string]*Schema{}, map[string]*Schema{}
		var sections []string
		for _, child := range f.Fields {
			s.Properties[child.Name] = child.Schema()
			if child.Shape == Section || child.Shape == Named {
				sections = append(sections, child.Name)
			}
		}
		if f.plugged {
			s.AdditionalProperties, sections = f.Element.Schema(), []string{"[^.]+"}
		}
		if sections != nil {
			s.PatternProperties[`^(`+strings.Join(sections, "|")+`)\.`] = &Schema{}
		}
		if f.short != "" {
			s = &Schema{AnyOf: []*Schema{s, f.child(f.short).Schema()}}
		}
	}
	if f.removable() && f.Shape != Free {
		s = &Schema{AnyOf: []*Schema{s, {Enum: []any{"none", nil}}}}
	}
	s.Description = f.help
	if f.fallback != nil && f.fallback.Kind == Scalar {
		s.Default = f.fallback.AppendJSON(nil)
	}
	return s
}

func (f *Field) leafSchema() *Schema {
	const number = `^\s*[-+]?\.?[0-9]`
	s := &Schema{}
	switch q, _ := f.scalar.(*quantity); {
	case f.enum != nil:
		for _, value := range f.enum {
			if f.isText() {
				s.Enum = append(s.Enum, value)
			} else {
				s.Enum = append(s.Enum, json.Number(value))
			}
		}
		return s
	case f.scalar == text{}:
		s.Type = []string{"string", "number", "boolean"}
		return s
	case f.scalar == argument{}:
		s.Type = []string{"string", "integer"}
		return s
	case f.scalar == boolean{}:
		s.Type = []string{"boolean"}
		return s
	case q == duration || q == frequency:
		s.Type, s.Pattern = []string{"string"}, number+`.*([sS]|[hH][zZ])\s*$`
		return s
	case q == nil:
		s.Type, s.Pattern = []string{"number", "string"}, number
	default:
		s.Type, s.Pattern = []string{"integer", "string"}, number
	}
	if f.min != nil {
		s.Minimum = &f.min.Number
	}
	if f.max != nil {
		s.Maximum = &f.max.Number
	}
	return s
}
