// Package toolcache runs a compiler or a synthesis once for each distinct input. It keeps what they make in the
// user's cache folder, which the workers, shards and Slurm tasks of a sweep share.
package toolcache

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// FolderVariable names the environment variable that moves the cache.
const FolderVariable = "CYCLESWEEP_CACHE"

// A Job is all that is known to decide a tool's product before it runs.
type Job struct {
	Tool    string   // its name and version
	Files   []string // absolute paths
	Options []string // no paths, so that a Digest is the same in any folder
}

// A Product is what a job made.
type Product struct {
	Data []byte
	// Files are the job's and those that the tool went on to read, such as includes.
	Files []string
	// Digest stands for the tool, the options and the contents of the Files.
	Digest string
}

// A Maker runs the tool, and says which files it read.
type Maker func() (data []byte, read []string, err error)

// Get returns the job's product, which it makes unless the cache has one whose files are all unchanged.
// Whoever asks meanwhile waits. A cache that cannot be written, locked or read only costs time.
func (j Job) Get(maker Maker) (Product, error) {
	before, err := j.digest(j.Files)
	if err != nil {
		return Product{}, err
	}
	entry := entryFor(j.Files, before)
	defer lock(entry)()
	if known, err := load(entry); err == nil {
		if now, err := j.digest(known.Files); err == nil && now == known.Digest {
			return known, nil
		}
	}

	data, read, err := maker()
	if err != nil {
		return Product{}, err
	}
	if after, _ := j.digest(j.Files); after != before {
		return Product{}, fmt.Errorf("a source changed while %s read it; run the command again", j.Tool)
	}
	made := Product{Data: data, Files: slices.Clone(j.Files)}
	for _, file := range read {
		if !slices.Contains(made.Files, file) {
			made.Files = append(made.Files, file)
		}
	}
	if made.Digest, err = j.digest(made.Files); err == nil {
		made.save(entry)
	}
	return made, err
}

func (j Job) digest(files []string) (string, error) {
	parts := append([]string{j.Tool}, j.Options...)
	for _, path := range files {
		contents, err := digestFile(path)
		if err != nil {
			return "", err
		}
		parts = append(parts, contents)
	}
	return Digest(parts...), nil
}

// Digest stands for some texts, which cannot run into one another.
func Digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

func digestFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return string(hash.Sum(nil)), err
}

// thisBuild keeps apart the entries of builds that drive the tools differently.
var thisBuild = sync.OnceValue(func() string {
	path, _ := os.Executable()
	digest, _ := digestFile(path)
	return digest
})

// entryFor depends on where the files are, since that decides what they include. It is empty if there is no cache.
func entryFor(files []string, digest string) string {
	folder := os.Getenv(FolderVariable)
	if home, err := os.UserCacheDir(); folder == "" && err == nil {
		folder = filepath.Join(home, "cyclesweep")
	}
	if os.MkdirAll(folder, 0o777) != nil {
		return ""
	}
	return filepath.Join(folder, Digest(append([]string{thisBuild(), digest}, files...)...))
}

func lock(entry string) (unlock func()) {
	if entry != "" {
		if unlock, err := lockedfile.MutexAt(entry + ".lock").Lock(); err == nil {
			return unlock
		}
	}
	return func() {}
}

// An entry is a checksum and then the product, so that one that is half written reads as missing.
func load(entry string) (p Product, err error) {
	data, err := os.ReadFile(entry)
	if err != nil {
		return p, err
	}
	if len(data) < sha256.Size || [sha256.Size]byte(data) != sha256.Sum256(data[sha256.Size:]) {
		return p, io.ErrUnexpectedEOF
	}
	err = json.Unmarshal(data[sha256.Size:], &p)
	return p, err
}

func (p Product) save(entry string) {
	data, _ := json.Marshal(p) // it holds only plain values
	sum := sha256.Sum256(data)
	_ = os.WriteFile(entry, append(sum[:], data...), 0o666)
}
