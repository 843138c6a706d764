package cli

import (
	"fmt"
	"strings"

	"github.com/nlnwa/whatwg-url/url"

	"github.com/omw-dev/omw/protocol"
)

var (
	sitePrefix = protocol.Pattern(`^(([a-zA-Z*]+:)?//)?(\*\.)?`)
	siteHost   = protocol.Pattern(`^([a-z\d_-]+(\.[a-z\d_-]+)*\.?|\[[\da-f:]+\])$`)
	// overlong is far longer than any host. Encoding an international name takes time by the square of its length.
	overlong = protocol.Pattern(`^[/\\]*[^/\\?#]{1000}`)
)

// scriptSpaces is white space as JavaScript defines it.
const scriptSpaces = "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"

// checkSites refuses at the start an --allow entry that the extension would refuse at every action.
func checkSites(entries []string) error {
	for _, typed := range entries {
		if !isSite(typed) {
			return fmt.Errorf("--allow needs a site, such as example.com or *.example.com, not %q", typed)
		}
	}
	return nil
}

// isSite parses by the URL Standard, as the browser does. Go's own parser differs on ports, numbers and names.
func isSite(typed string) bool {
	entry := sitePrefix().ReplaceAllString(strings.Trim(typed, scriptSpaces), "")
	if strings.ContainsAny(entry, scriptSpaces) || overlong().MatchString(entry) {
		return false
	}
	parsed, err := url.Parse("http://" + entry)
	return err == nil && siteHost().MatchString(parsed.Hostname())
}
