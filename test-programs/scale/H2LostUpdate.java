// expect: assertion
// release: 17
// jars: com.h2database:h2:2.2.224
// Two connections to a database in memory each read a row and then write it.
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

public class H2LostUpdate {
    static int read(Connection connection) throws SQLException {
        var rows = connection.createStatement().executeQuery("select n from t");
        rows.next();
        return rows.getInt(1);
    }

    static Thread bump(Connection connection) {
        return new Thread(() -> {
            try {
                connection.createStatement().execute("update t set n=" + (read(connection) + 1));
            } catch (SQLException e) {
                throw new RuntimeException(e);
            }
        });
    }

    public static void main(String[] args) throws Exception {
        try (var a = DriverManager.getConnection("jdbc:h2:mem:p");
                var b = DriverManager.getConnection("jdbc:h2:mem:p")) {
            a.createStatement().execute("create table t(n int); insert into t values(0)");
            Thread first = bump(a);
            Thread second = bump(b);
            first.start();
            second.start();
            first.join();
            second.join();
            assert read(a) == 2 : "lost update";
        }
    }
}
