/** Starts Heddle's executable, for {@code @ModelCheck} and the plugins. It is no part of the public API. */
package heddle.launcher;
