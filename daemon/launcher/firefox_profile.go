package launcher

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/omw-dev/omw/protocol/home"
)

func firefoxPrefs(downloads string) map[string]any {
	const customFolder = 2
	return map[string]any{
		// The recommended set would lift throttling, which a person's browser has, and turn Safe Browsing off.
		"remote.prefs.recommended": false,
		// omw's input is synthetic, so the blocker would stop every popup that a click asks for.
		"dom.disable_open_during_load": false,

		"browser.download.folderList":                           customFolder,
		"browser.download.dir":                                  downloads,
		"browser.download.useDownloadDir":                       true,
		"browser.download.always_ask_before_handling_new_types": false,
		"browser.download.alwaysOpenPanel":                      false,

		// First-run pages and prompts.
		"browser.shell.checkDefaultBrowser":                           false,
		"browser.startup.homepage_override.mstone":                    "ignore",
		"browser.startup.page":                                        0,
		"browser.aboutwelcome.enabled":                                false,
		"browser.preonboarding.enabled":                               false,
		"termsofuse.bypassNotification":                               true,
		"datareporting.policy.dataSubmissionPolicyBypassNotification": true,
		"browser.newtabpage.enabled":                                  false,
		"browser.newtab.preload":                                      false,
		"browser.sessionstore.resume_from_crash":                      false,
		"browser.startup.couldRestoreSession.count":                   -1,
		"browser.warnOnQuit":                                          false,
		"browser.translations.enable":                                 false,
		"toolkit.startup.max_resumed_crashes":                         -1,
		"signon.rememberSignons":                                      false,
		"extensions.formautofill.addresses.enabled":                   false,
		"extensions.formautofill.creditCards.enabled":                 false,

		// Telemetry, updates and other background traffic.
		"datareporting.policy.dataSubmissionEnabled":      false,
		"datareporting.healthreport.uploadEnabled":        false,
		"datareporting.usage.uploadEnabled":               false,
		"toolkit.telemetry.unified":                       false,
		"app.normandy.enabled":                            false,
		"app.shield.optoutstudies.enabled":                false,
		"app.update.auto":                                 false,
		"app.update.disabledForTesting":                   true,
		"extensions.update.enabled":                       false,
		"extensions.systemAddon.update.enabled":           false,
		"extensions.getAddons.cache.enabled":              false,
		"media.gmp-manager.updateEnabled":                 false,
		"browser.search.update":                           false,
		"browser.region.network.url":                      "",
		"browser.region.update.enabled":                   false,
		"browser.topsites.contile.enabled":                false,
		"browser.ml.enable":                               false,
		"browser.safebrowsing.downloads.remote.enabled":   false,
		"browser.safebrowsing.provider.google4.updateURL": "",
		"browser.safebrowsing.provider.google5.updateURL": "",
		"browser.safebrowsing.provider.mozilla.updateURL": "",
		"network.captive-portal-service.enabled":          false,
		"network.connectivity-service.enabled":            false,
		"dom.push.connection.enabled":                     false,
		"services.settings.server":                        "data:,#remote-settings-dummy/v1",
	}
}

// writeFirefoxProfile sets the profile's preferences and the extension's permissions.
func writeFirefoxProfile(options Options) (id, url string, err error) {
	var manifest struct {
		Settings struct {
			Gecko struct {
				ID string `json:"id"`
			} `json:"gecko"`
		} `json:"browser_specific_settings"`
	}
	if err := home.ReadJSON(filepath.Join(options.extensionDir(), "manifest.json"), &manifest); err != nil {
		return "", "", err
	}
	id = manifest.Settings.Gecko.ID
	uuid, err := pinOrigin(options.profileDir(), id)
	if err != nil {
		return "", "", err
	}
	prefs := firefoxPrefs(options.Downloads)
	maps.Copy(prefs, options.Prefs)
	var script []byte
	for _, name := range slices.Sorted(maps.Keys(prefs)) {
		script = appendPref(script, name, prefs[name])
	}
	if err := os.WriteFile(filepath.Join(options.profileDir(), "user.js"), script, 0o600); err != nil {
		return "", "", err
	}
	return id, "moz-extension://" + uuid + "/", grantPermissions(options.profileDir(), id)
}

func appendPref(script []byte, name string, value any) []byte {
	literal, _ := json.Marshal(value)
	return fmt.Appendf(script, "user_pref(%q, %s);\n", name, literal)
}

// pinOrigin returns the UUID in the extension's origin, choosing one for a new profile. It goes into
// prefs.js, since in user.js it would reset the origins of other add-ons, and lose their data, at each start.
func pinOrigin(profile, id string) (string, error) {
	path := filepath.Join(profile, "prefs.js")
	script, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if found := regexp.MustCompile(regexp.QuoteMeta(id) + `\\":\\"([0-9a-f-]{36})`).FindSubmatch(script); found != nil {
		return string(found[1]), nil
	}
	random := make([]byte, 16)
	rand.Read(random)
	uuid := fmt.Sprintf("%x-%x-%x-%x-%x", random[:4], random[4:6], random[6:8], random[8:10], random[10:])
	var origins string
	if found := regexp.MustCompile(`"extensions\.webextensions\.uuids", (".*")\);`).FindSubmatch(script); found != nil {
		json.Unmarshal(found[1], &origins)
	}
	pinned, err := withValue(json.RawMessage(origins), []string{id}, uuid)
	if err != nil {
		return "", home.Damaged(path, err)
	}
	return uuid, os.WriteFile(path, appendPref(script, "extensions.webextensions.uuids", string(pinned)), 0o600)
}

func grantPermissions(profile, id string) error {
	path := filepath.Join(profile, "extension-preferences.json")
	granted, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	grant := map[string][]string{"permissions": {"userScripts", "internal:privateBrowsingAllowed"}, "origins": {}}
	if granted, err = withValue(granted, []string{id}, grant); err != nil {
		return home.Damaged(path, err)
	}
	return home.WriteJSON(path, json.RawMessage(granted))
}
