package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"
	"golang.org/x/net/html/charset"

	"github.com/schemascope/schemascope/readers/internal/content"
)

const (
	// maxUnpacked is the most that a workbook may unpack to.
	maxUnpacked = 8 << 30
	// maxSmallPart is the size of the largest part that is decoded whole.
	maxSmallPart = 256 << 20
)

// archive is an open workbook file.
type archive struct {
	io.Closer
	// parts is keyed by partKey.
	parts map[string]*zip.File
}

// partKey is a part's name as writers agree on it: any letter case, either slash.
func partKey(name string) string {
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

func openArchive(file string) (archive, error) {
	zipped, err := zip.OpenReader(file)
	if errors.Is(err, zip.ErrFormat) {
		return archive{}, notZip(file)
	}
	if err != nil {
		return archive{}, err
	}
	opened := archive{zipped, make(map[string]*zip.File, len(zipped.File))}
	// The zip reader refuses a part that outgrows its stated size.
	var unpacked uint64
	for _, part := range zipped.File {
		if unpacked += min(part.UncompressedSize64, maxUnpacked+1); unpacked > maxUnpacked {
			return archive{}, errors.Join(fmt.Errorf("the workbook unpacks to more than the limit of %d GiB", maxUnpacked>>30), zipped.Close())
		}
		opened.parts[partKey(part.Name)] = part
	}
	return opened, nil
}

// notZip says what a file is instead.
func notZip(file string) error {
	opened, err := os.Open(file)
	if err != nil {
		return err
	}
	defer opened.Close()
	start, err := io.ReadAll(io.LimitReader(opened, content.Sample))
	switch {
	case err != nil:
		return err
	case bytes.HasPrefix(start, []byte("PK")):
		return errors.New("the workbook is cut short: its zip directory is missing")
	case content.Refusal(content.Extension(start)) != nil:
		return content.Refusal(content.Extension(start))
	default:
		return errors.New("not an xlsx workbook, which is a zip file")
	}
}

func (a archive) part(name string) (*zip.File, error) {
	part, found := a.parts[partKey(name)]
	if !found {
		return nil, fmt.Errorf("not a whole xlsx workbook: it has no %s", strings.TrimPrefix(name, "/"))
	}
	return part, nil
}

// decodePart decodes a small part into the fields of T.
func decodePart[T any](a archive, name string) (decoded T, err error) {
	part, err := a.part(name)
	if err != nil {
		return decoded, err
	}
	if part.UncompressedSize64 > maxSmallPart {
		return decoded, fmt.Errorf("%s is larger than the limit of %d MiB", part.Name, maxSmallPart>>20)
	}
	unpacked, err := part.Open()
	if err == nil {
		defer unpacked.Close()
		decoder := xml.NewDecoder(unpacked)
		decoder.CharsetReader = charset.NewReaderLabel
		if err = decoder.Decode(&decoded); err == nil {
			// The checksum is compared at the end.
			_, err = io.Copy(io.Discard, unpacked)
		}
	}
	if err != nil {
		return decoded, fmt.Errorf("%s: %w", part.Name, err)
	}
	return decoded, nil
}

// link leads from one part to another.
type link struct {
	ID string `xml:"Id,attr"`
	// Type is the last word of the relationship's URI, such as "worksheet".
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// links returns the relationships of a part, or of the package for "/".
func (a archive) links(from string) ([]link, error) {
	folder, name := path.Split(from)
	decoded, err := decodePart[struct {
		Links []link `xml:"Relationship"`
	}](a, folder+"_rels/"+name+".rels")
	for i := range decoded.Links {
		found := &decoded.Links[i]
		if found.Type = path.Base(found.Type); !path.IsAbs(found.Target) {
			found.Target = path.Join(folder, found.Target)
		}
	}
	return decoded.Links, err
}

// target returns the part that the first link of a type leads to, if any.
func target(links []link, linkType string) string {
	for _, found := range links {
		if found.Type == linkType {
			return found.Target
		}
	}
	return ""
}
