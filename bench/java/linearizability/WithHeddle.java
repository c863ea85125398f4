import heddle.Linearizability;

/** Checks a subject. The arguments are its name, the threads, and the calls in each. */
public class WithHeddle {
    public static void main(String[] args) {
        Linearizability<Subject> check = Linearizability.of(Subject.named(args[0]));
        for (int number = 0; number < Subject.OPERATIONS; number++) {
            int operation = number;
            check.operation("call(" + operation + ")", subject -> subject.call(operation));
        }
        check.threads(Integer.parseInt(args[1])).calls(Integer.parseInt(args[2])).check();
    }
}
