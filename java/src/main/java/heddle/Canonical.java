package heddle;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method that puts a model's state into its canonical form, such as a set into order, so
 * that states which mean the same are one. It takes and returns nothing. Heddle calls it at the end
 * of each {@link Atomic} method of its class, within the same step.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Canonical {}
