import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;

/**
 * Gives Lincheck's model checker the largest of the scenarios that `WithHeddle` has with the same
 * arguments, and prints its verdict.
 */
public class WithLincheck {
    public static void main(String[] args) throws Exception {
        Class<?> subject = Subject.named(args[0]).get().getClass();
        Method call = subject.getMethod("call", int.class);
        List<List<Actor>> programs = programs(call, Integer.parseInt(args[2]));
        ModelCheckingOptions options = new ModelCheckingOptions().iterations(0);
        addScenarios(options, programs, List.of(), Integer.parseInt(args[1]));
        try {
            options.check(subject);
            System.out.println("verdict: verified");
        } catch (AssertionError failure) {
            if (!failure.getMessage().contains("Invalid execution results")) throw failure;
            System.out.println("verdict: violation");
        }
    }

    /** Every sequence of so many calls. */
    static List<List<Actor>> programs(Method call, int length) {
        if (length == 0) return List.of(List.of());
        List<List<Actor>> programs = new ArrayList<>();
        for (List<Actor> shorter : programs(call, length - 1)) {
            for (int operation = 0; operation < Subject.OPERATIONS; operation++) {
                programs.add(with(shorter, new Actor(call, List.of(operation))));
            }
        }
        return programs;
    }

    /** Leaves out those that differ from another only in which thread is which. */
    static void addScenarios(
            ModelCheckingOptions options, List<List<Actor>> programs, List<List<Actor>> chosen, int threads) {
        if (chosen.size() == threads) {
            options.addCustomScenario(new ExecutionScenario(List.of(), chosen, List.of(), null));
            return;
        }
        for (int next = 0; next < programs.size(); next++) {
            List<List<Actor>> rest = programs.subList(next, programs.size());
            addScenarios(options, rest, with(chosen, programs.get(next)), threads);
        }
    }

    static <T> List<T> with(List<T> list, T last) {
        List<T> longer = new ArrayList<>(list);
        longer.add(last);
        return longer;
    }
}
