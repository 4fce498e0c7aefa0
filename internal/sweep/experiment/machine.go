package experiment

import (
	"cmp"
	"slices"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
)

var presets = config.Presets[configs.Machine]{Names: configs.Presets(), Default: configs.DefaultMachine, Source: configs.Source}

// Use says whether a key that the user gave had an effect on one machine.
type Use struct {
	Key, Origin string
	Ignored     *config.Ignored   // if it does not apply
	Dependent   *config.Dependent // if its effect depends on other keys
}

// Machine returns the machine on which a role runs at a setting. The preset is for a point that names none.
func (e *Experiment) Machine(setting Setting, role *Role, preset string) (*configs.Machine, []Use, error) {
	description, uses, err := e.describeMachine(setting, role, preset)
	if err != nil {
		return nil, nil, err
	}
	machine, ignored, err := description.Resolve()
	for _, key := range ignored {
		uses = slices.DeleteFunc(uses, func(use Use) bool { return use.Key == key.Key })
		uses = append(uses, Use{Key: key.Key, Origin: key.At.String(), Ignored: &key})
	}
	if err != nil {
		return nil, nil, err
	}
	for _, key := range description.Dependents() {
		uses = append(uses, Use{Key: key.Key, Origin: key.Origin, Dependent: &key})
	}
	return machine, uses, nil
}

// MachineKeyPlace returns where a key of that machine got its value.
func (e *Experiment) MachineKeyPlace(setting Setting, role *Role, preset, key string) config.Place {
	if description, _, err := e.describeMachine(setting, role, preset); err == nil && description.Given(key) != nil {
		return description.Given(key).At
	}
	return e.file.Source.At
}

func (e *Experiment) describeMachine(setting Setting, role *Role, preset string) (*config.Description[configs.Machine], []Use, error) {
	layers := e.layers(setting, role)
	s := e.scope(layers)
	description, err := s.openMachine(preset)
	if err != nil {
		return nil, nil, err
	}
	var uses []Use
	for _, layer := range layers {
		var settings []config.Setting
		for _, a := range layer {
			if isMachineKey(a.key) {
				value := *a.value
				value.Text = s.fill(a.key, a.value)
				settings = append(settings, config.Setting{Key: a.key, Value: value.Flow(), Origin: value.At.String()})
				uses = append(uses, Use{Key: a.key, Origin: value.At.String()})
			}
		}
		if description, err = description.With(settings...); cmp.Or(s.err, err) != nil {
			return nil, nil, cmp.Or(s.err, err)
		}
	}
	return description, uses, nil
}

func (s *scope) openMachine(preset string) (*config.Description[configs.Machine], error) {
	path := s.path("machine", cmp.Or(s.program["machine"], &config.Node{Text: preset}))
	name := path.Written
	if s.err != nil {
		return nil, s.err
	}
	if !slices.Contains(configs.Presets(), name) {
		if name = path.Host(name); slices.Contains(configs.Presets(), name) {
			name = "./" + name
		}
	}
	opened, ok := s.e.opened.Load(name)
	if !ok {
		description, err := presets.Open(name)
		if err != nil {
			return nil, path.At.Errorf("machine", "%w", err)
		}
		opened, _ = s.e.opened.LoadOrStore(name, description)
	}
	return opened.(*config.Description[configs.Machine]), nil
}
