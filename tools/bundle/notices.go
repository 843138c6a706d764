package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/omw-dev/omw/tools/notices"
)

var packageFolder = regexp.MustCompile(`^.*node_modules/(@[^/]+/)?[^/]+`)

// credit adds each npm package that has code in a bundle, going by esbuild's record of that bundle.
func (s sources) credit(credits notices.Notices, metafile string) error {
	var record struct {
		Outputs map[string]struct {
			Inputs map[string]struct{ BytesInOutput int }
		}
	}
	if err := json.Unmarshal([]byte(metafile), &record); err != nil {
		return err
	}
	for _, output := range record.Outputs {
		for name, input := range output.Inputs {
			if folder := packageFolder.FindString(name); folder != "" && input.BytesInOutput > 0 {
				if err := creditPackage(credits, filepath.Join(s.dir, folder)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func creditPackage(credits notices.Notices, folder string) error {
	text, err := os.ReadFile(filepath.Join(folder, "package.json"))
	if err != nil {
		return err
	}
	var about struct{ Name, Version string }
	if err := json.Unmarshal(text, &about); err != nil {
		return fmt.Errorf("%s: %w", folder, err)
	}
	source := "https://www.npmjs.com/package/" + about.Name + "/v/" + about.Version
	// A package that ships a build of another keeps that one's licences beside the build.
	return credits.Add(about.Name+" "+about.Version, source, folder, filepath.Join(folder, "dist", "licenses"))
}

// addLicenses adds omw's own licence, and the notice of the filter lists that the extension already holds.
func (s sources) addLicenses(files tree) (err error) {
	var record struct {
		Source, Date, Authors, Licence string
		Lists                          []struct{ File string }
	}
	if err := json.Unmarshal(files["filters/lists.json"], &record); err != nil {
		return err
	}
	credits := notices.Notices{}
	for _, list := range record.Lists {
		credits["Filter list "+list.File] = fmt.Sprintf("By: %s\nLicence: %s\nSource: %s, %s\n\n"+
			"It is compiled into filters/, under the same licence. Its text is in omw's source archive.\n"+
			"The licences are at https://spdx.org/licenses/.", record.Authors, record.Licence, record.Source, record.Date)
	}
	files[notices.File] = append(files[notices.File], credits.Text()...)
	files["LICENSE"], err = os.ReadFile(filepath.Join(s.dir, "..", "LICENSE"))
	return err
}
