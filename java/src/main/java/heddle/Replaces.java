package heddle;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a model, whose methods Heddle runs in place of those of another class. It only has to be on
 * the class path. On an ordinary JVM it has no effect.
 *
 * <p>A method that is not private stands in for the target's method of the same name and types.
 * For an instance method, it is either static and takes the receiver first, or an instance method:
 * each object of the target then has one object of the model. {@code $init} stands in for a
 * constructor, and {@code $clinit} for the class's initialiser. A stand-in that calls the method
 * which it replaces gets the real one.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface Replaces {
    /**
     * The target.
     *
     * @return a class of the program, of a library or of the JDK
     */
    Class<?> value() default void.class;

    /**
     * The target, if the model cannot name its class.
     *
     * @return a binary name, such as {@code com.acme.Client$Link}
     */
    String name() default "";
}
