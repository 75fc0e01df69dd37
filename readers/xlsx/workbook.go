package xlsx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/schemascope/schemascope/readers"
)

// workbook is what the small parts say. It keeps no file open between scans.
type workbook struct {
	file    readers.File
	options readers.Options
	// sheets lists every worksheet, and filled those that hold something, or the first.
	sheets, filled []sheet
	calendar       calendar
	// styles says how each cell style shows a number.
	styles  []display
	strings stringsCache
}

type workbookPart struct {
	Properties struct {
		Date1904 string `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Sheets []struct {
		Name string `xml:"name,attr"`
		Link string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
}

func readWorkbook(ctx context.Context, file readers.File, options readers.Options) (*workbook, error) {
	zipped, err := openArchive(file.Path)
	if err != nil {
		return nil, err
	}
	defer zipped.Close()
	// Some writers leave out the package's own links, and then the usual place will do.
	roots, _ := zipped.links("/")
	main := cmp.Or(target(roots, "officeDocument"), "/xl/workbook.xml")
	if !strings.HasSuffix(strings.ToLower(main), ".xml") {
		return nil, errors.New("cannot read a binary workbook; save it as .xlsx")
	}
	described, err := decodePart[workbookPart](zipped, main)
	if err != nil {
		return nil, err
	}
	if len(described.Sheets) == 0 {
		return nil, errors.New("not an xlsx workbook: it lists no sheets")
	}
	links, err := zipped.links(main)
	if err != nil {
		return nil, err
	}
	book := &workbook{file: file, options: options, calendar: calendar1900}
	if date1904 := described.Properties.Date1904; date1904 == "1" || date1904 == "true" {
		book.calendar = calendar1904
	}
	// Some writers link to strings that they never wrote, which matters only if a cell uses one.
	if part := target(links, "sharedStrings"); zipped.parts[partKey(part)] != nil {
		book.strings.part = part
	}
	if book.styles, err = readStyles(zipped, target(links, "styles")); err != nil {
		return nil, err
	}
	return book, book.listSheets(ctx, zipped, described, links)
}

func (b *workbook) listSheets(ctx context.Context, zipped archive, described workbookPart, links []link) error {
	byID := make(map[string]link, len(links))
	for _, found := range links {
		byID[found.ID] = found
	}
	for _, listed := range described.Sheets {
		found, linked := byID[listed.Link]
		if !linked && listed.Link != "" {
			return fmt.Errorf("not a whole xlsx workbook: nothing says where sheet '%s' is", listed.Name)
		}
		if found.Type != "worksheet" {
			continue
		}
		added := sheet{b, listed.Name, found.Target}
		if b.sheets = append(b.sheets, added); len(described.Sheets) == 1 || !isEmpty(ctx, zipped, added.part) {
			b.filled = append(b.filled, added)
		}
	}
	if len(b.sheets) == 0 {
		return errors.New("the workbook has no worksheets")
	}
	if len(b.filled) == 0 {
		b.filled = b.sheets[:1]
	}
	return ctx.Err()
}

// isEmpty is false of a damaged sheet, so that reading it reports the damage.
func isEmpty(ctx context.Context, zipped archive, part string) bool {
	tags, err := openTags(ctx, zipped, part)
	if err != nil {
		return false
	}
	defer tags.close()
	for {
		if err := tags.next(); err != nil {
			return errors.Is(err, io.EOF)
		}
		if name := string(tags.name); tags.opens && !tags.closes && (name == "v" || name == "t") {
			return false
		}
	}
}
