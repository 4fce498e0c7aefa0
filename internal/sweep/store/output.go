package store

import (
	"fmt"
	"os"
	"path/filepath"
)

// OutputFile returns where what a program printed is, from the sweep's folder. It is a plain file for the user to
// open. Its name is its hash, so runs that print the same share it.
func OutputFile(key Key) string { return folderName + "/" + outputName(key) }

func outputName(key Key) string { return "output/" + key.String() + ".txt" }

// PutOutput stores what a program printed, unless it is there already.
func (s Store) PutOutput(text []byte) (Key, error) {
	key := Hash(text)
	if s.CheckOutput(key) == nil {
		return key, nil
	}
	return key, s.write(outputName(key), text)
}

// Output returns what PutOutput stored. A record promises that it exists, so a missing one is ErrDamaged too.
func (s Store) Output(key Key) ([]byte, error) {
	path := filepath.Join(s.folder, outputName(key))
	text, err := os.ReadFile(path)
	if os.IsNotExist(err) || err == nil && Hash(text) != key {
		return nil, fmt.Errorf("%s is missing or %w", path, ErrDamaged)
	}
	return text, err
}

// CheckOutput returns the error that Output would. It reads a sound file only once.
func (s Store) CheckOutput(key Key) error {
	if _, sound := s.soundOutputs.Load(key); sound {
		return nil
	}
	_, err := s.Output(key)
	if err == nil {
		s.soundOutputs.Store(key, true)
	}
	return err
}
