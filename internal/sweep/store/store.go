// Package store keeps the results of a sweep in its folder, each under a hash of what determines it.
// Any number of processes may share one, on any number of hosts: an entry appears whole or not at all.
package store

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// A Key names an entry. It is half of a SHA-256 digest.
type Key [16]byte

// Hash returns the key of some parts, which cannot run into one another.
func Hash(parts ...[]byte) Key {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:", len(part))
		hash.Write(part)
	}
	return Key(hash.Sum(nil))
}

func (k Key) String() string { return hex.EncodeToString(k[:]) }

// MarshalText implements encoding.TextMarshaler.
func (k Key) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (k *Key) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(k)) {
		return fmt.Errorf("%q is not a key", text)
	}
	_, err := hex.Decode(k[:], text)
	return err
}

// ErrDamaged is the error for an entry that is not what was written.
var ErrDamaged = errors.New("damaged")

// Store is the "store" folder inside a sweep's. It is made when the first entry is.
type Store struct {
	folder       string
	soundOutputs *sync.Map // holds the Key of each
}

const folderName = "store"

// In returns the store of an output folder.
func In(folder string) Store { return Store{filepath.Join(folder, folderName), new(sync.Map)} }

func (k Key) name() string { return filepath.Join(k.String()[:2], k.String()) }

// Get returns an entry, or an error that is fs.ErrNotExist or ErrDamaged if it is either.
func (s Store) Get(key Key) ([]byte, error) { return s.Read(key.name()) }

// Put adds or replaces an entry.
func (s Store) Put(key Key, data []byte) error { return s.Write(key.name(), data) }

// The first line of a file gives its format, and a checksum of its name and its contents. So a write need not
// wait for the disk: what a crash leaves half-written reads as damaged, and is simulated again.
// Format 2 keeps what a program printed apart from its record. Every earlier format is read too.
const (
	firstLine = "cyclesweep store %d %s\n"
	format    = 2
)

func checksum(name string, data []byte) string {
	return Hash([]byte(filepath.Base(name)), data).String()
}

// Read is Get for an entry with a name of its own.
func (s Store) Read(name string) ([]byte, error) {
	path := filepath.Join(s.folder, name)
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	first, data, _ := bytes.Cut(file, []byte("\n"))
	var version int
	var sum string
	if _, err := fmt.Sscanf(string(first), firstLine, &version, &sum); err != nil || version < 1 || version > format || sum != checksum(name, data) {
		return nil, fmt.Errorf("%s is %w, or from a later version of cyclesweep", path, ErrDamaged)
	}
	return data, nil
}

// Write is Put for an entry with a name of its own.
func (s Store) Write(name string, data []byte) error {
	return s.write(name, append(fmt.Appendf(nil, firstLine, format, checksum(name, data)), data...))
}

func (s Store) write(name string, contents []byte) error {
	path := filepath.Join(s.folder, name)
	// A folder may not exist yet, and another process's Tidy may take the draft away.
	const attempts = 10
	err := s.replace(path, contents)
	for i := 0; i < attempts && errors.Is(err, fs.ErrNotExist); i++ {
		if err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.MkdirAll(s.drafts(), 0o777)); err == nil {
			err = s.replace(path, contents)
		}
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return fmt.Errorf("%w; every finished point is kept, so make room and run the same command again", err)
	}
	return err
}

func (s Store) drafts() string { return filepath.Join(s.folder, "drafts") }

func (s Store) replace(path string, contents []byte) error {
	draft := filepath.Join(s.drafts(), rand.Text())
	err := os.WriteFile(draft, contents, 0o666)
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		os.Remove(draft)
	}
	return err
}

// Tidy removes the drafts that killed processes left.
func (s Store) Tidy() {
	drafts, _ := os.ReadDir(s.drafts()) // what cannot be removed does no harm
	for _, draft := range drafts {
		os.Remove(filepath.Join(s.drafts(), draft.Name()))
	}
}

// Lock waits until no other process holds the lock. Some network file systems have no locks, and there it
// returns at once: the lock only keeps two reports from being mixed, and no result depends on it.
func (s Store) Lock() (unlock func()) {
	unlock, err := lockedfile.MutexAt(filepath.Join(s.folder, "lock")).Lock()
	if err != nil {
		return func() {}
	}
	return unlock
}
