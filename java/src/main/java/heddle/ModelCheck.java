package heddle;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Has Heddle check every schedule of a JUnit 5 test, in place of running it once. It goes beside
 * {@code @Test} or one of its kin, or on a class.
 *
 * <p>The test fails if Heddle finds a violation, or cannot model it. It is skipped if the search was
 * incomplete, unless {@link #allowIncomplete} lets it pass. The {@code heddle} program must be installed.
 *
 * <p>Each attribute is the option of that name, and {@code heddle test} follows it too. One that is
 * left out comes from the class's annotation, then from {@code heddle.toml}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE, ElementType.ANNOTATION_TYPE})
@ExtendWith(ModelCheckExtension.class)
public @interface ModelCheck {
    /** The order of the search, such as {@code "dfs"} or {@code "pct"}. */
    String strategy() default "";

    /** Fixes every random choice. */
    long seed() default -1;

    /** Such as {@code "30s"} or {@code "5m"}. It is one minute unless it is set somewhere. */
    String maxTime() default "";

    /** The most states to visit. */
    long maxStates() default -1;

    /** The most transitions in one execution. */
    int maxDepth() default -1;

    /** Such as {@code "512m"} or {@code "4g"}. */
    String maxMemory() default "";

    /** An incomplete search passes if at least so many whole executions did. */
    long allowIncomplete() default -1;

    /** The last bound of the strategy {@code "preemption-bound"}. */
    int maxPreemptions() default -1;

    /** What a data race counts as: {@code "warn"}, {@code "error"} or {@code "off"}. */
    String races() default "";

    /** Which writes a read may see: {@code "java"}, or only the latest with {@code "sc"}. */
    String memoryModel() default "";

    /**
     * Throwable classes that may end a task or a thread other than the test's, as globs with commas
     * between them, such as {@code "java.lang.IllegalStateException,com.acme.*"}.
     */
    String ignoreUncaught() default "";

    /** When a timed wait may expire: {@code "last"} or {@code "any"}. */
    String timeouts() default "";

    /** Whether a short sleep may end while other threads could run: {@code "unordered"} or {@code "ordered"}. */
    String sleeps() default "";

    /** How long threads may stall in one execution while the clock moves, such as {@code "10ms"} or {@code "0"}. */
    String maxStall() default "";

    /** Lets every {@code wait}, {@code await} and {@code park} return for no reason, and not just one. */
    boolean spuriousWakeups() default false;

    /** Lets none of them do so. */
    boolean noSpuriousWakeups() default false;

    /** Clears a weak reference only at {@code System.gc()}. */
    boolean noCollection() default false;

    /** Gives unseeded random numbers one fixed seed, and tries no other values. */
    boolean noRandom() default false;

    /** Tries no other identity hashes, UUIDs or unspecified orders. */
    boolean noArbitrary() default false;

    /** Also looks for fair cycles in which the test's threads never end. */
    boolean livelocks() default false;
}
