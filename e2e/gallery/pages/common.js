export const FRUITS = ["Apple", "Banana", "Cherry tomato", "Cherry", "Damson", "Elderberry", "Fig", "Grape"];

/** Tests judge by what the library itself reported last. */
export function report(state) {
  window.state = state;
}
