package heddle;

import java.util.Arrays;
import java.util.function.Predicate;

/** One operation of a {@link Linearizability} check, and how its results are compared and told. */
final class Call {
    final String name;
    private final Operation<Object> onObject;
    private final Operation<Object> onReference;
    private final boolean isVoid;
    /** Null if it never waits. */
    private final Predicate<Object> condition;

    /** The API has matched the types with those of the factories. */
    @SuppressWarnings("unchecked")
    private Call(
            String name,
            Operation<?> onObject,
            Operation<?> onReference,
            boolean isVoid,
            Predicate<?> condition) {
        this.name = Harness.required(name, "the name of an operation");
        this.onObject = (Operation<Object>) Harness.required(onObject, "the operation " + name);
        this.onReference = (Operation<Object>) Harness.required(onReference, "the model of " + name);
        this.isVoid = isVoid;
        this.condition = (Predicate<Object>) condition;
    }

    static Call of(String name, Operation<?> onObject, Operation<?> onReference) {
        return new Call(name, onObject, onReference, false, null);
    }

    static Call ofActions(String name, Action<?> onObject, Action<?> onReference) {
        return new Call(name, returningNull(onObject), returningNull(onReference), true, null);
    }

    Call waitingUntil(Predicate<?> condition) {
        return new Call(name, onObject, onReference, isVoid, condition);
    }

    boolean mayWait() {
        return condition != null;
    }

    boolean returnsOn(Object reference) {
        return condition == null || condition.test(reference);
    }

    Object onObject(Object object) {
        return resultOf(onObject, object);
    }

    Object onReference(Object reference) {
        return resultOf(onReference, reference);
    }

    /** The name, and what the call gave. */
    String describe(Object result) {
        if (result instanceof Thrown) {
            return name + " throws " + ((Thrown) result).type.getSimpleName();
        }
        if (isVoid) {
            return name;
        }
        if (result instanceof String) {
            return name + " -> \"" + result + "\"";
        }
        // This shows an array of any type by its elements.
        String inBrackets = Arrays.deepToString(new Object[] {result});
        return name + " -> " + inBrackets.substring(1, inBrackets.length() - 1);
    }

    /** An {@code Error}, such as a failed assertion, is no result but a violation of its own. */
    private static Object resultOf(Operation<Object> operation, Object object) {
        try {
            return operation.applyTo(object);
        } catch (Exception exception) {
            return new Thrown(exception.getClass());
        }
    }

    private static <T> Operation<T> returningNull(Action<T> action) {
        if (action == null) {
            return null;
        }
        return object -> {
            action.applyTo(object);
            return null;
        };
    }

    /** The message and the stack of an exception would tell equal results apart. */
    private static final class Thrown {
        final Class<?> type;

        Thrown(Class<?> type) {
            this.type = type;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Thrown && ((Thrown) other).type == type;
        }

        @Override
        public int hashCode() {
            return type.hashCode();
        }
    }
}
