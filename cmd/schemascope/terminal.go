package main

import (
	"os"
	"runtime"
	"strconv"

	"golang.org/x/term"

	"github.com/schemascope/schemascope/pipeline/render"
)

// standardOutput describes standard output to the table format.
func standardOutput() render.Terminal {
	return render.Terminal{Width: widthOf(os.Stdout), Color: drawable(os.Stdout) && os.Getenv("NO_COLOR") == ""}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// drawable reports whether a file is a terminal that obeys escape sequences.
// Of Windows' consoles, only Windows Terminal does so unasked.
func drawable(file *os.File) bool {
	return isTerminal(file) && os.Getenv("TERM") != "dumb" && (runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != "")
}

// widthOf returns COLUMNS, else the width of the terminal, else zero.
func widthOf(file *os.File) int {
	if width, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil {
		return width
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return width
}
