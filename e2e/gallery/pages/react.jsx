// Widgets of React libraries, each set up as its own documentation begins. `report` is the library's callback.
import { DndContext } from "@dnd-kit/core";
import { arrayMove, SortableContext, useSortable } from "@dnd-kit/sortable";
import {
  Autocomplete,
  FormControl,
  FormControlLabel,
  InputLabel,
  MenuItem,
  Select,
  Slider,
  Switch,
  TextField,
} from "@mui/material";
import { DatePicker, LocalizationProvider, TimePicker } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import * as Dialog from "@radix-ui/react-dialog";
import * as RadixSelect from "@radix-ui/react-select";
import * as RadixSlider from "@radix-ui/react-slider";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { FRUITS, report } from "./common.js";

function MuiSelect({ multiple }) {
  return (
    <FormControl fullWidth>
      <InputLabel id="fruit">Fruit</InputLabel>
      <Select
        labelId="fruit"
        label="Fruit"
        multiple={multiple}
        defaultValue={multiple ? ["Apple"] : "Apple"}
        onChange={({ target }) => report(target.value)}
      >
        {FRUITS.map((fruit) => (
          <MenuItem key={fruit} value={fruit}>
            {fruit}
          </MenuItem>
        ))}
      </Select>
    </FormControl>
  );
}

function MuiAutocomplete({ multiple }) {
  return (
    <Autocomplete
      options={FRUITS}
      multiple={multiple}
      defaultValue={multiple ? [] : "Apple"}
      onChange={(_, value) => report(value)}
      renderInput={(props) => <TextField {...props} label="Fruit" />}
    />
  );
}

function RadixFruit() {
  return (
    <RadixSelect.Root defaultValue="Apple" onValueChange={report}>
      <RadixSelect.Trigger aria-label="Fruit">
        <RadixSelect.Value />
      </RadixSelect.Trigger>
      <RadixSelect.Portal>
        <RadixSelect.Content style={{ background: "white" }}>
          <RadixSelect.Viewport>
            {FRUITS.map((fruit) => (
              <RadixSelect.Item key={fruit} value={fruit}>
                <RadixSelect.ItemText>{fruit}</RadixSelect.ItemText>
              </RadixSelect.Item>
            ))}
          </RadixSelect.Viewport>
        </RadixSelect.Content>
      </RadixSelect.Portal>
    </RadixSelect.Root>
  );
}

function RadixDialog() {
  return (
    <Dialog.Root onOpenChange={(open) => report(open ? "open" : "closed")}>
      <style>{`@keyframes leave { to { opacity: 0 } } .layer[data-state="closed"] { animation: leave 150ms }`}</style>
      <Dialog.Trigger>Edit</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="layer" style={{ position: "fixed", inset: 0, background: "#0008" }} />
        <Dialog.Content
          className="layer"
          aria-describedby={undefined}
          style={{ position: "fixed", inset: "30%", background: "white" }}
        >
          <Dialog.Title>Profile</Dialog.Title>
          <RadixFruit />
          <Dialog.Close>Done</Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Item({ id }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  const style = {
    padding: 12,
    transition,
    transform: transform ? `translate(${transform.x}px, ${transform.y}px)` : undefined,
  };
  return (
    <div ref={setNodeRef} style={style} {...attributes} {...listeners}>
      {id}
    </div>
  );
}

function SortedList() {
  const [items, setItems] = useState(["One", "Two", "Three", "Four"]);
  const dropped = ({ active, over }) => {
    const sorted = arrayMove(items, items.indexOf(active.id), items.indexOf(over.id));
    setItems(sorted);
    report(sorted);
  };
  return (
    <DndContext onDragEnd={dropped}>
      <SortableContext items={items}>
        {items.map((id) => (
          <Item key={id} id={id} />
        ))}
      </SortableContext>
    </DndContext>
  );
}

const dated = (picker) => <LocalizationProvider dateAdapter={AdapterDayjs}>{picker}</LocalizationProvider>;

const widgets = {
  "mui-select": <MuiSelect />,
  "mui-select-several": <MuiSelect multiple />,
  "mui-autocomplete": <MuiAutocomplete />,
  "mui-autocomplete-several": <MuiAutocomplete multiple />,
  "mui-slider": <Slider aria-label="Volume" defaultValue={30} onChange={(_, value) => report(value)} />,
  "mui-switch": <FormControlLabel label="Alerts" control={<Switch onChange={(_, checked) => report(checked)} />} />,
  "mui-date": dated(<DatePicker label="Day" onChange={(day) => report(day?.format("YYYY-MM-DD"))} />),
  "mui-time": dated(<TimePicker label="Start" onChange={(time) => report(time?.format("HH:mm"))} />),
  "radix-select": <RadixFruit />,
  "radix-dialog": <RadixDialog />,
  "radix-slider": (
    <RadixSlider.Root
      defaultValue={[30]}
      onValueChange={([value]) => report(value)}
      style={{ position: "relative", display: "flex", height: 20 }}
    >
      <RadixSlider.Track style={{ flexGrow: 1, background: "gray" }} />
      <RadixSlider.Thumb aria-label="Volume" style={{ display: "block", width: 20, height: 20, background: "blue" }} />
    </RadixSlider.Root>
  ),
  "dnd-kit": <SortedList />,
};

createRoot(document.querySelector("main")).render(widgets[location.search.slice(1)]);
