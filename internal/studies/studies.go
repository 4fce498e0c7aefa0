// Package studies links in the analyses that belong to one paper. Each registers itself with sweep.RegisterStudy,
// and an experiment asks for it with `study: NAME`.
package studies
