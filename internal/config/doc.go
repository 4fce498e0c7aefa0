// Package config turns YAML into typed keys, for machines and experiments alike. A file goes through four steps:
//
//	Parse      text, however an editor saved it, to a tree of [Node] that remembers each value's line
//	Normalize  checks each value against its key, a [Field], and puts it in canonical form
//	Merge      lays a file over those that it extends, and settings over both
//	Decode     fills a struct, such as configs.Machine, and checks it as a whole
//
// The keys are the fields of that struct, and so are the JSON Schema and the reference. These tags describe a field:
//
//	yaml     its name; ",inline" lifts the keys of a struct into its parent, and "-" is no key
//	help     one sentence
//	min, max bounds, written as in YAML
//	enum     the values allowed, with commas between them
//	default  its value if none is given; on a section, values for the keys that are left out
//	when     "sibling=a|b" or "sibling!=a": it applies only then. The sibling's path may have dots.
//	         A bare "sibling" needs that optional section to be there.
//	omit     on a section, the dotted path of a key of its type that it does not have
//	kind     "behaviour" if it can change what a program computes, and otherwise timing
//	short    on a section, the key that a single value stands for
//	or       on a count of cycles, a word that stands for zero
//	untyped  on a mapping to text: a value that is a whole number reads as one, so it can have a range
//
// A pointer is optional, and "none" removes an inherited one. Any other value without a default is required.
package config
