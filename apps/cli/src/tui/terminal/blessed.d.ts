// The libraries' main entries load every widget with a computed require(), which cannot be bundled.
declare module "*blessed/lib/widgets/screen.js";
declare module "*blessed/lib/tput.js";
