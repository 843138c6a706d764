package e2e

import (
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

// pdfOf makes a PDF with one line of text on each page, or none where that is empty. trailer adds to its trailer.
func pdfOf(trailer string, pages ...string) string {
	objects := []string{"<< /Type /Catalog /Pages 2 0 R >>", "", "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"}
	kids := ""
	for _, text := range pages {
		content := fmt.Sprintf("BT /F 12 Tf 20 100 Td (%s) Tj ET", text)
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 200] /Resources << /Font << /F 3 0 R >> >> /Contents %d 0 R >>", len(objects)+2),
			fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", kids, len(pages))
	file, table := "%PDF-1.4\n", ""
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n0000000000 65535 f \n%strailer\n<< /Size %[2]d /Root 1 0 R %[4]s >>\nstartxref\n%[5]d\n%%%%EOF\n",
		file, len(objects)+1, table, trailer, len(file))
}

const asPDF = "Content-Type: application/pdf"

func TestAPDFIsReadWithTheTabsCookies(t *testing.T) {
	a := New(t)
	a.Handle("/invoice", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("reader"); err != nil {
			http.Error(w, "sign in", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Type", "application/pdf")
		w.Header().Set("Cache-Control", "no-store")
		io.WriteString(w, pdfOf("", strings.Split(strings.TrimSpace(repeated(60, "Item %d costs a great deal\n")), "\n")...))
	})
	site := a.On("invoices.localhost")
	a.Page("/", "Signed in", "Set-Cookie: reader=1; HttpOnly; SameSite=Strict")
	a.Go(site)
	a.Go(site + "/invoice")
	pages := a.Pages("read_page", "text", Args{"pageSize": 1000})
	NewText(t, "the PDF", strings.Join(pages, "\n")).Times(60, `Item \d+ costs`).Has("[page 60 of 60]")
	if len(pages) < 2 {
		t.Errorf("the PDF came in %d parts", len(pages))
	}
	a.Do("find", Args{"query": "item 41"}).Is("matches", []string{"Item 41 costs a great deal"}).Is("complete", true)
	a.Snapshot().Has("Item 7 costs")
	a.Do("wait", Args{"text": "Item 9"})
}

func TestAPDFThatAnsweredAFormIsNotAskedForAgain(t *testing.T) {
	a := New(t)
	a.File("/order", pdfOf("", "Receipt"), asPDF)
	a.Show(`<form method="post" action="/order"><button>Order</button></form>`)
	a.Click("button")
	a.Try("read_page").Fails("body_unavailable")
	a.Hits("/order", 1)
}

func TestAPDFThatCannotBeReadSaysWhy(t *testing.T) {
	a := New(t)
	a.Go(a.File("/scan", pdfOf("", "Cover", ""), asPDF))
	a.Do("read_page").Is("complete", false).Text("note").Has("1 of the PDF's 2 pages", "scanned")

	key := "<" + strings.Repeat("ab", 32) + ">"
	a.Go(a.File("/locked", pdfOf("/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O "+key+" /U "+key+" >>", "Secret"), asPDF))
	a.Try("read_page").Fails("unsupported").Said().Has("encrypted")

	a.Go(a.Handle("/large", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		w.Header().Set("Cache-Control", "no-store")
		// Only omw's own request is told of the size, which spares the browser's viewer the work.
		if len(a.Requests("/large")) > 1 {
			w.Header().Set("Content-Length", fmt.Sprint(60<<20))
		}
		io.WriteString(w, pdfOf("", "Atlas"))
	}))
	a.Try("read_page").Fails("result_too_large")
}

func TestSourceDocumentsAreReadAsTheyWereSent(t *testing.T) {
	a := New(t)
	for i, document := range []struct{ kind, body string }{
		{"application/json", "{\"town\": \"Tromsø\",\n \"id\": 12345678901234567890}"},
		{"application/problem+json", `{"town":"Tromsø"}`},
		{"application/xml", "<trip>\n  <town rank=\"1\">Tromsø</town>\n</trip>"},
		{"text/plain; charset=utf-8", "Tromsø  <b>\n  second line"},
	} {
		a.Go(a.File(fmt.Sprint("/source", i), document.body, "Content-Type: "+document.kind))
		a.Do("read_page").Is("text", document.body).Is("complete", true)
		a.Do("find", Args{"query": "tromsø"}).At("matches").JSON().Has("Tromsø")
	}
}

func TestALargeTableIsSavedWhole(t *testing.T) {
	a := Open(t, "<table><tr><th>Number<th>Note"+repeated(5000, `<tr><td>%d<td>=two, "words" and more to fill several parts of the file`)+"</table>")
	path := filepath.Join(t.TempDir(), "rows.csv")
	saved := a.Do("read_page", On("table"), Args{"format": "csv", "path": path}).Is("complete", true)
	saved.JSON().Lacks("words")
	rows, err := csv.NewReader(strings.NewReader(ReadFile(t, saved.Text("path")).String())).ReadAll()
	Must(t, err)
	if len(rows) != 5001 || !strings.HasPrefix(rows[5000][1], `'=two, "words"`) {
		t.Errorf("%d rows, ending with %q", len(rows), rows[len(rows)-1])
	}
	a.Try("read_page", Args{"path": path}).Fails("file_exists")
}
