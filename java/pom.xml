<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>heddle</groupId>
  <artifactId>heddle</artifactId>
  <version>0.1.0</version>
  <name>Heddle</name>
  <description>The Java API of the Heddle model checker</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
    </license>
    <license>
      <name>MIT</name>
    </license>
  </licenses>

  <properties>
    <maven.compiler.release>8</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <!-- The oldest that @ModelCheck works with. The user's project brings its own. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <version>5.6.3</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <compilerArgs>
            <!-- From JDK 21 on, javac warns of release 8 itself. -->
            <arg>-Xlint:all,-options</arg>
            <arg>-Werror</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>heddle</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- scripts/release names a folder that holds PLATFORM/heddle, and the licences. -->
    <profile>
      <id>executables</id>
      <activation>
        <property>
          <name>heddle.executables</name>
        </property>
      </activation>
      <build>
        <resources>
          <resource>
            <directory>${heddle.executables}</directory>
            <targetPath>META-INF/heddle</targetPath>
          </resource>
        </resources>
      </build>
    </profile>
  </profiles>
</project>
