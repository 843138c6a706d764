// Widgets of libraries that need no framework, each set up as its own documentation begins.
import "@xterm/xterm/css/xterm.css";
import "bootstrap/dist/css/bootstrap.css";
import "choices.js/public/assets/styles/choices.css";
import "flatpickr/dist/flatpickr.css";
import "intl-tel-input/styles";
import "select2/dist/css/select2.css";
import "bootstrap";
import { Terminal } from "@xterm/xterm";
import Choices from "choices.js";
import { basicSetup, EditorView } from "codemirror";
import flatpickr from "flatpickr";
import intlTelInput from "intl-tel-input/intlTelInputWithUtils";
import jQuery from "jquery";
import addSelect2 from "select2";
import Sortable from "sortablejs";
import { FRUITS, report } from "./common.js";

const main = document.querySelector("main");

function draw(html) {
  main.innerHTML = html;
  return main.lastElementChild;
}

function fruitSelect(multiple) {
  const options = FRUITS.map((fruit) => `<option>${fruit}</option>`).join("");
  return draw(
    `<label for="fruit">Fruit</label> <select id="fruit" style="width: 300px" ${multiple ? "multiple" : ""}>${options}</select>`,
  );
}

function select2(multiple) {
  addSelect2(window, jQuery);
  const select = jQuery(fruitSelect(multiple)).select2();
  select.on("change", () => report(select.val()));
}

function choices(multiple) {
  const select = fruitSelect(multiple);
  const widget = new Choices(select);
  select.addEventListener("change", () => report(widget.getValue(true)));
}

const widgets = {
  select2: () => select2(false),
  "select2-several": () => select2(true),
  choices: () => choices(false),
  "choices-several": () => choices(true),
  "bootstrap-modal"() {
    const modal = draw(`<button data-bs-toggle="modal" data-bs-target="#modal">Edit</button>
      <div class="modal fade" id="modal" tabindex="-1" aria-hidden="true"><div class="modal-dialog"><div class="modal-content">
      <h5>Profile</h5><button data-bs-dismiss="modal">Done</button></div></div></div>`);
    modal.addEventListener("shown.bs.modal", () => report("open"));
    modal.addEventListener("hidden.bs.modal", () => report("closed"));
  },
  flatpickr: () => flatpickr(draw(`<input aria-label="Day">`), { onChange: (_, text) => report(text) }),
  "intl-tel-input"() {
    const input = draw(`<input type="tel" aria-label="Phone">`);
    const widget = intlTelInput(input, { initialCountry: "us" });
    for (const type of ["input", "countrychange"])
      input.addEventListener(type, () => report(widget.getNumber() || widget.getSelectedCountry().iso2));
  },
  codemirror() {
    const reporting = EditorView.updateListener.of(({ state }) => report(state.doc.toString()));
    return new EditorView({ doc: "Old text", extensions: [basicSetup, reporting], parent: main });
  },
  xterm() {
    const terminal = new Terminal();
    let received = "";
    terminal.open(main);
    terminal.onData((data) => {
      received += data;
      report(received);
      terminal.write(data);
    });
  },
  sortable() {
    const list = draw(
      `<ul>${["One", "Two", "Three", "Four"].map((name) => `<li style="padding: 12px">${name}</li>`).join("")}</ul>`,
    );
    Sortable.create(list, { animation: 150, onEnd: () => report([...list.children].map((item) => item.textContent)) });
  },
};

widgets[location.search.slice(1)]();
