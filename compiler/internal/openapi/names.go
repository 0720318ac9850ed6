package openapi

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/hosts"
)

const (
	// leastRoom fits a word and a mark.
	leastRoom = 12
	// maxFolder and maxStem keep the name that a path gives within a route's 128 characters.
	maxFolder, maxStem = 32, 80
	shortestWord       = 4
	markLength         = 4
)

// roomForName is the length of the longest tool name that every host takes from this server.
func roomForName(plugin, server string) (int, error) {
	room := math.MaxInt
	for _, target := range hosts.Names() {
		host := hosts.Named(target)
		left := host.LongestToolName() - len(host.ToolName(plugin, server, "x")) + 1
		if left < leastRoom {
			return 0, fmt.Errorf("on %s, the names of the plugin and the server leave a tool's name fewer than %d characters: shorten either by %d",
				target, leastRoom, leastRoom-left)
		}
		room = min(room, left)
	}
	return room, nil
}

var (
	accents    = regexp.MustCompile(`\pM`)
	camelHump  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	acronymEnd = regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`)
	word       = regexp.MustCompile(`[a-z0-9]+`)
	fillers    = []string{"a", "an", "the", "for", "of"}
)

// wordsOf splits getHTTPStatus, get-http-status and their like into ASCII words in lower case.
func wordsOf(text string) []string {
	text = accents.ReplaceAllString(norm.NFKD.String(text), "")
	text = acronymEnd.ReplaceAllString(camelHump.ReplaceAllString(text, "$1 $2"), "$1 $2")
	return word.FindAllString(strings.ToLower(text), -1)
}

// snake uses the one separator that no host replaces.
func snake(words []string) string { return strings.Join(words, "_") }

func cut(text string, length int) string {
	return strings.TrimRight(text[:min(len(text), length)], "_")
}

// name gives each operation its file, and a tool's name of at most room characters.
func name(operations []*operation, room int) {
	for _, o := range operations {
		o.place()
	}
	separate(operations, (*operation).nameByPath, func(o *operation, mark string) {
		o.stem = cut(o.stem, maxStem) + "_" + mark
	})
	for _, o := range operations {
		o.tool = shorten(o.nameByPath(), room)
	}
	separate(operations, func(o *operation) string { return o.tool }, func(o *operation, mark string) {
		o.tool = cut(o.tool, room-len(mark)-1) + "_" + mark
	})
}

func (o *operation) place() {
	var tag []string
	if len(o.Tags) > 0 {
		tag = wordsOf(o.Tags[0])
	}
	words := wordsOf(o.OperationID)
	if len(words) == 0 {
		words = wordsOf(o.method + " " + strings.ReplaceAll(o.path, "{", " by "))
	}
	if len(words) > len(tag) && slices.Equal(words[:len(tag)], tag) {
		words = words[len(tag):]
	}
	// No route is looked for in node_modules.
	o.folder = strings.ReplaceAll(cut(snake(tag), maxFolder), "node_modules", "nodemodules")
	o.stem = cut(snake(words), maxStem)
}

// separate gives each operation that shares a name a suffix from its own method and path. With numbers as suffixes, a
// new operation in the document could take over the name of another.
func separate(operations []*operation, nameOf func(*operation) string, mark func(*operation, string)) {
	for round, shared := 0, true; shared; round++ {
		shared = false
		count := map[string]int{}
		for _, o := range operations {
			count[nameOf(o)]++
		}
		for _, o := range operations {
			if count[nameOf(o)] > 1 {
				shared = true
				mark(o, digest.Bytes(fmt.Append(nil, o, round))[:markLength])
			}
		}
	}
}

// shorten drops filler words and then clips the longest, since a name's end says as much as its start.
func shorten(name string, room int) string {
	if len(name) <= room {
		return name
	}
	words := strings.Split(name, "_")
	words = append(words[:1], slices.DeleteFunc(words[1:], func(w string) bool { return slices.Contains(fillers, w) })...)
	for len(snake(words)) > room {
		longest := slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
		if len(longest) <= shortestWord {
			break
		}
		words[slices.Index(words, longest)] = longest[:len(longest)-1]
	}
	return cut(snake(words), room)
}

// unique numbers a name if it is taken, and takes it.
func unique(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = fmt.Sprint(name, n)
	}
	taken[free] = true
	return free
}
