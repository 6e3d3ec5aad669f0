export { counted, printable, visible } from "@gaia/core";
