package bank;

import java.util.concurrent.CompletableFuture;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Accounts {
    private final JdbcTemplate database;

    public Accounts(JdbcTemplate database) {
        this.database = database;
    }

    public int balance(int id) {
        return database.queryForObject("select balance from account where id = ?", Integer.class, id);
    }

    @Async
    @Transactional
    public CompletableFuture<Void> deposit(int id, int amount) {
        database.update("update account set balance = balance + ? where id = ?", amount, id);
        return CompletableFuture.completedFuture(null);
    }

    /** Another transaction can commit between the read and the write. */
    @Async
    @Transactional
    public CompletableFuture<Void> readAndDeposit(int id, int amount) {
        database.update("update account set balance = ? where id = ?", balance(id) + amount, id);
        return CompletableFuture.completedFuture(null);
    }
}
